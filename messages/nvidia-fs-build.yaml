emitter: nvidia-fs, build
read: >-
  NVIDIA/gds-nvidia-fs 2.28.4, ChangeLog, src/Makefile, configure and create_nv.symvers.sh, and the changes between its
  releases. Not read at source: the wording of the compiler, make and modpost
from: console
driver: nvfs-
messages:
  # Changes to the kernel, each with the release that follows it. The compiler's quotes vary with the locale.
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*struct page.* has no member named \W*index'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, which no longer has `page->index`. Linux 6.17 needs nvidia-fs 2.28.2 or later.
    next: Install nvidia-fs 2.28.4 or later (2.29 or later for Linux 7.0), or boot the previous kernel until you can.
    example: "nvfs-core.c:604:41: error: 'struct page' has no member named 'index'"
  - text: [linux/blk-mq-pci.h]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, which no longer has blk-mq-pci.h. Linux 6.14 needs nvidia-fs 2.26.6 or later.
    next: Install nvidia-fs 2.26.6 or later (2.28.2 or later for Linux 6.17), or boot the previous kernel until you can.
    example: "nvfs-dma.c:29:10: fatal error: linux/blk-mq-pci.h: No such file or directory"
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:struct fd\W.*no member named|FMODE_UNSIGNED_OFFSET)'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, whose file interface changed in Linux 6.12.
    next: Install nvidia-fs 2.26.6 or later. The 2.25 releases compile there too, but have defects that stop direct I/O.
    example: "nvfs-core.c:1619:16: error: 'struct fd' has no member named 'file'"
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:call_(?:read|write)_iter|no previous prototype)'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs is older than the kernel, and does not compile with its headers and compiler flags.
    next: Install nvidia-fs 2.26.6 or later, or boot the previous kernel until you can.
    example: "nvfs-core.c:919:5: error: no previous prototype for 'nvfs_rw_verify_area' [-Werror=missing-prototypes]"
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:class_create|vm_flags)'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, which changed `class_create` and `vm_flags`. Linux 6.5 needs nvidia-fs 2.19.6 or later.
    next: Install a current nvidia-fs, with the open GPU kernel modules that it needs.
    example: "nvfs-core.c:2441:22: error: too many arguments to function 'class_create'"
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:prandom_u32|devnode|const struct device \*, +umode_t)'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, which changed `prandom_u32` and `devnode`. Linux 6.2 needs nvidia-fs 2.18.3 or later.
    next: Install a current nvidia-fs, with the open GPU kernel modules that it needs.
    example: "nvfs-mmap.c:668:62: error: implicit declaration of function 'prandom_u32'"
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:ki_complete|struct kiocb \*, +long)'
    class: failure
    rule: nvidia-fs-build-failed
    means: This release of nvidia-fs does not compile for the kernel, whose `ki_complete` takes two parameters. That needs nvidia-fs 2.15.1 or later.
    next: Install a current nvidia-fs, with the open GPU kernel modules that it needs.
    example: "nvfs-core.c:985:36: error: assignment to 'void (*)(struct kiocb *, long int)' from incompatible pointer type"

  # What the build needs from the GPU driver.
  - text: ["nv-p2p.h: No such file", "nv-p2p.h' file not found"]
    class: failure
    rule: nvidia-fs-build-failed
    means: nvidia-fs cannot be built without the GPU driver's source, which it looks for under /usr/src/nvidia-*.
    next: Install the kernel source or DKMS package of the GPU driver's own version, or set `NVIDIA_SRC_DIR` to the folder that holds nv-p2p.h.
    run: find /usr/src -name nv-p2p.h
    example: "nvfs-core.h:31:10: fatal error: nv-p2p.h: No such file or directory"
  - text: [NVIDIA_SRC_DIR=NVIDIA_DRIVER_MISSING]
    driver: NVIDIA
    class: failure
    rule: nvidia-fs-build-failed
    means: The build found no GPU driver source under /usr/src/nvidia-*, and cannot compile nvidia-fs without it.
    next: Install the kernel source or DKMS package of the GPU driver's own version, or set `NVIDIA_SRC_DIR` to the folder that holds nv-p2p.h.
    run: find /usr/src -name nv-p2p.h
    example: "Picking NVIDIA driver sources from NVIDIA_SRC_DIR=NVIDIA_DRIVER_MISSING."
  - text: ["error: "]
    regex: 'nvfs-[\w-]+\.[ch]:\d+.*error: .*(?:nvidia_p2p_|NVIDIA_P2P_)'
    class: failure
    rule: nvidia-fs-build-failed
    means: The GPU driver source that the build picked lacks a function that this nvidia-fs needs. It is too old, or is left over from another version.
    next: See which folder the line `Picking NVIDIA driver sources` names. Set `NVIDIA_SRC_DIR` to the running driver's, or update that driver.
    example: "nvfs-p2p.h:30:46: error: implicit declaration of function 'nvidia_p2p_get_pages_persistent'"
  - text: ["-E- Cannot locate nvidia modules"]
    driver: nvidia
    class: failure
    rule: nvidia-fs-build-failed
    severity: warning
    means: The build found no GPU driver module for the running kernel. It carries on, but what it makes cannot load without that driver.
    next: Install the open GPU kernel modules for that kernel, and then build nvidia-fs again.
    run: modinfo -F filename nvidia
    example: "-E- Cannot locate nvidia modules!"
  - text: ["ERROR: modpost: ", "FATAL: modpost: ", "ERROR: \""]
    driver: nvidia-fs
    regex: 'nvidia-fs\.ko\] undefined|modpost: .*module nvidia-fs'
    class: failure
    rule: nvidia-fs-build-failed
    means: nvidia-fs compiled, but could not be linked to a symbol of the kernel or the GPU driver.
    next: >-
      For an `nvidia_p2p` symbol, install the open GPU kernel modules for that kernel first, and build again. For any
      other, install a release of nvidia-fs that supports the kernel.
    example: 'ERROR: modpost: "nvidia_p2p_put_pages" [/usr/src/nvidia-fs-2.24.3/nvidia-fs.ko] undefined!'

  # Any other failure. These come last, so that a line above words the finding.
  - text: ["config-host.h: No such file"]
    class: failure
    rule: nvidia-fs-build-failed
    means: The header that nvidia-fs's `configure` script writes is missing, so that script failed or was not run.
    next: Build with `make` in the module's own src folder, which runs the script. Its config.log shows what failed.
    example: "nvfs-core.h:26:10: fatal error: config-host.h: No such file or directory"
  - text: ["error: "]
    regex: '(?P<source>nvfs-[\w-]+\.[ch]):\d+(?::\d+)?: (?:fatal )?error: '
    class: failure
    rule: nvidia-fs-build-failed
    means: nvidia-fs does not compile, at {source}. Usually the release is older than the kernel.
    example: "nvfs-proc.c:212:9: error: unknown type name 'proc_handler_t'"
  - text: ["*** ["]
    regex: '(?P<object>nvfs-[\w-]+\.o)\] Error'
    class: failure
    rule: nvidia-fs-build-failed
    means: make could not build {object} of nvidia-fs. The compiler's error is above this line.
    example: "make[3]: *** [scripts/Makefile.build:243: /usr/src/nvidia-fs-2.24.3/nvfs-dma.o] Error 1"
  - text: ["*** ["]
    driver: nvidia-fs
    regex: 'nvidia-fs[^\]]*\] Error \d+$'
    class: failure
    rule: nvidia-fs-build-failed
    means: make could not build nvidia-fs. The first error above this line gives the reason.
    example: "make[1]: *** [Makefile:1925: /var/lib/dkms/nvidia-fs/2.24.3/build] Error 2"

  - text: ["WARNING: modpost: "]
    driver: nvidia-fs
    regex: 'nvidia_p2p_\w+. \[.*undefined'
    class: harmless
    means: The build had no list of the GPU driver's symbols. The module is made all the same, and finds them as it loads.
    example: 'WARNING: modpost: "nvidia_p2p_put_pages" [/usr/src/nvidia-fs-2.28.4/nvidia-fs.ko] undefined!'
  - text: [Could not get list of nvidia symbols, contains relative CRCs]
    driver: "-W- "
    class: harmless
    means: The build could not read symbol versions from the GPU driver's module, as when that is compressed with zstd. It goes on without them.
    example: "-W- Could not get list of nvidia symbols."
  - text: [Skipping BTF generation for]
    driver: nvidia-fs
    class: harmless
    means: The module gets no type information for BPF tools, which GDS does not use.
    example: "Skipping BTF generation for nvidia-fs.ko due to unavailability of vmlinux"

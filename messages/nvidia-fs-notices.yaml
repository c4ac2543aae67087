emitter: nvidia-fs, notices and debug output
read: NVIDIA/gds-nvidia-fs 2.28.4, src/*.c and *.h, and the message formats of every tagged release from 2.3.1
from: kernel
driver: nvidia
messages:
  # Logged as errors or warnings, with no bearing on whether I/O goes direct.
  - text: [nvfs_pci, pci-distance, error reading link capability register, cannot determine bw, " invalid device index ", " no path entry for "]
    class: harmless
    means: >-
      nvidia-fs surveys the PCI tree as it loads, to rank the NICs and drives by their distance from each GPU. A
      device that it cannot place gets the worst rank, and I/O through it still goes direct.
    next: >-
      If a device was added since, reload the module when no job uses it. On a very large machine, build it with
      higher `NVFS_MAX_PEER_DEVS` and `NVFS_MAX_PCI_DEPTH`.
    example: "[ 14.2] nvidia-fs:nvfs_pci: no hash entry for pdevinfo:0000:9b:00.2"
  - text: [Invalid pci device info for mapping buffer]
    class: harmless
    means: The GPU is not in the table that nvidia-fs made as it loaded. Only the peer statistics miss it.
    example: "[ 388.0] nvidia-fs:Invalid pci device info for mapping buffer"
  - text: [Error opening nvidia driver version file, "nvidia-fs:Error reading file: ", Failed to convert driver version to int]
    class: harmless
    versions: 2.23.1 and later
    means: >-
      nvidia-fs could not read the GPU driver's version from /sys/module/nvidia/version, and loads all the same.
      In a virtual machine or on Arm it then pins memory through the older of the driver's two interfaces.
    example: "[ 14.2] nvidia-fs:Error opening nvidia driver version file: -2"
  - text: [Failed to allocated memory]
    class: harmless
    means: nvidia-fs had no memory for one GPU's row of statistics. The row is missing, and I/O is not affected.
    example: "[ 388.0] nvidia-fs:Failed to allocated memory"
  - text: [remove error for, Could not initialise debugfs]
    class: harmless
    means: nvidia-fs could not remove its folder under /proc, or make the one in debugfs that only its own tests use.
    example: "[ 901.5] nvidia-fs:remove error for driver/nvidia-fs proc dir"

  # Logged while `info_enabled` is on, as it is by default.
  - text: [nvfs_mgroup found but IO is in, nvfs_free_gpu_info failed, Not calling nvfs_blk_unregister_dma_ops]
    class: harmless
    means: A buffer was looked up or released while it was being torn down, which is usual as a process exits.
    example: "[ 640.9] nvidia-fs:nvfs_mgroup_get_unlocked:101 nvfs_mgroup found but IO is in IO_TERMINATE_REQ state"
  - text: [sparse read current, bvec truncated from]
    class: harmless
    means: nvidia-fs split a request, at a run of holes in the file or at a gap in GPU memory. The rest follows in another.
    example: "[ 530.6] nvidia-fs:nvfs_map_next_gpu_segment: bvec truncated from 131072 to 65536 bytes due to discontinuity"

  # Logged only with `dbg_enabled=1`. These are the ones that read like failures.
  - text: [Page invalidation from page-cache, Dirty page write-back to disk failed]
    class: harmless
    means: >-
      Debug output about the cached pages that a write has to clear first. nvidia-fs tries again after a failure,
      and logs `unable to flush dirty pages` if it gives up.
    example: "[ 412.3] nvidia-fs:Page invalidation from page-cache failed offset 0 size 1048576 ret = -16"
  - text: [peek failed, cannot coalesce, get_gpu_page_info returned, discontinuity at page_index, nvfs_blk_rq_check failed]
    class: harmless
    versions: 2.28.2 and later
    means: Debug output that shows where one DMA segment ends and the next begins, or that a request is not one for nvidia-fs.
    example: "[ 530.6] nvidia-fs:nvfs_coalesce_gpu_pages: peek failed, stopping coalescing"
  - text: [mgroup NULL for page, NULL sglist entry passed, "NULL page passed, page number: ", user pages returned -ve, "nvidia-fs:base_index "]
    regex: '^(?:[^,]*|.*, page number: [1-9]\d*)$'
    class: harmless
    means: Debug output of a look-up that found no GPU buffer, as for any request that is in host memory.
    example: "[ 530.6] nvidia-fs:base_index 1a2b3c not found"
  - text: [" IO failed with -95"]
    class: harmless
    means: Debug output of a request that the file system declined. Storage Scale does that routinely, and cuFile then repeats it through the CPU.
    example: "[ 412.3] nvidia-fs:nvfs_io_ret:902 IO failed with -95"
  - text: [nvfs_io_init failed.. put calling, nvfs_unpin_gpu_pages failed, Teardown in progress, "expected NVFS_IO_DMA_START"]
    class: harmless
    means: Debug output of the cleaning up after a request or a buffer. A request that failed is logged apart from this, as an error.
    example: "[ 412.3] nvidia-fs:*****nvfs_io_init failed.. put calling ref 2"
  - text: ["nvfs_direct_io : ret = ", nvfs_io_complete, "nvfs_io complete. res", "nvfs_io_ret:", "vm_insert_page : "]
    regex: 'nvfs_direct_io : |nvfs_io.complete|nvfs_io_ret:\d+ status :|vm_insert_page : '
    class: harmless
    means: Debug output of a step's result. -529 means that the request was queued, and a failure is logged apart from this.
    example: "[ 412.3] nvidia-fs:nvfs_direct_io : ret = -529 len = 1048576"
  - text: [IO Transit requested, IO Transit success, IO State, IO state, "state = IO_", io_state IO_, Clearing hash tables for mgroup]
    regex: 'Transit (?:requested|success)|IO State |(?:invoked|invoked -|ref -?\d+) IO state |state = IO_|io_state IO_|Clearing hash'
    class: harmless
    means: Debug output that follows a buffer through its states. Every buffer ends in one of the terminated ones.
    example: "[ 640.9] nvidia-fs:munmap invoked - IO state IO_TERMINATED 1 1"

emitter: nvidia-fs, start-up
read: NVIDIA/gds-nvidia-fs 2.28.4, src/nvfs-core.c and nvfs-mod.c, and the message formats of every tagged release from 2.3.1
from: kernel
messages:
  # The module logs that it has registered before it makes its devices, so that line does not show these to be over.
  - text: ["nvidia_fs: failed to register a major number", "nvidia_fs: Failed to register device class", "nvidia_fs: Failed to create the device"]
    when: [not shown(scope.gdscheck.module_seen), not shown(scope.gdscheck.any_route), not shown(scope.driver.version)]
    class: failure
    rule: nvidia-fs-not-loaded
    means: nvidia-fs gave up loading, because the kernel would not register its character devices.
    next: Load it again, and read the lines before this one. If an earlier copy left its devices behind, only a reboot clears them.
    run: sudo modprobe nvidia_fs || sudo dmesg | tail -n 20
    example: "[ 14.2] nvidia_fs: Failed to register device class"
  - text: ["nvidia_fs: failed to register a major number", "nvidia_fs: Failed to register device class", "nvidia_fs: Failed to create the device"]
    when: [shown(scope.gdscheck.module_seen) or shown(scope.gdscheck.any_route) or shown(scope.driver.version)]
    class: failure
    rule: nvidia-fs-not-loaded
    severity: warning
    means: nvidia-fs once gave up loading because it could not register its devices, and other output shows it loaded or shows a route.
    next: Check that the module and its devices are there now.
    run: lsmod | grep nvidia_fs; ls /dev/nvidia-fs*
    example: "[ 14.2] nvidia_fs: Failed to create the device"
    beside: "NVFS Driver(version: 2.28.4)\n"

  # Up to 2.17.4 the module finds the GPU driver's functions only when its device is opened.
  - text: [failing symbol_get of non-GPLONLY symbol nvidia_p2p_]
    when:
      - not shown(scope.gdscheck.any_route)
      - not shown(scope.driver.version) or scope.driver.version is older_than('2.18')
    class: failure
    rule: nvidia-fs-known-bug
    versions: 2.17.4 and earlier
    means: This kernel no longer lets a module look up the GPU driver's functions at run time, as nvidia-fs did before 2.17.5.
    next: Install a current nvidia-fs, together with the open GPU kernel modules that it needs.
    example: "[ 95.4] failing symbol_get of non-GPLONLY symbol nvidia_p2p_dma_unmap_pages."
  - text: [Could not load nvidia_p2p, "Unable to find symbol: nvidia_p2p"]
    when: [not shown(scope.gdscheck.any_route)]
    class: failure
    rule: nvidia-fs-stale-build
    versions: 2.17.4 and earlier
    means: >-
      nvidia-fs is loaded but cannot find the GPU driver's peer-to-peer functions, so its devices do not open.
      The GPU driver is not loaded, or the kernel is too new for this release.
    next: Check that `nvidia-smi` works. If it does, install a current nvidia-fs with the open GPU kernel modules.
    example: "[ 95.4] nvidia-fs:Could not load nvidia_p2p* symbols"
  - text: [Could not load nvidia_p2p, "Unable to find symbol: nvidia_p2p"]
    when: [shown(scope.gdscheck.any_route)]
    class: failure
    rule: nvidia-fs-stale-build
    severity: warning
    versions: 2.17.4 and earlier
    means: nvidia-fs once could not find the GPU driver's peer-to-peer functions, though gdscheck shows a route.
    next: Run `gdscheck -p` again. If that logs the line anew, install a current nvidia-fs with the open GPU kernel modules.
    example: "[ 95.4] nvidia-fs:Unable to find symbol: nvidia_p2p_get_pages"
    beside: "NVMe : Supported\n"

  # The storage drivers' hooks, which it takes up each time its device is first opened.
  - text: [nvfs registration failed for module sym]
    regex: 'sym :(?P<symbol>\w+), error :(?P<errno>-?\d+)'
    class: failure
    rule: hook-registration-failed
    means: >-
      A storage driver refused nvidia-fs in `{symbol}`, with errno {errno}. Drivers do that when nvidia-fs lacks a
      feature that they need.
    example: "[ 95.4] nvfs registration failed for module sym :lustre_v1_register_nvfs_dma_ops, error :-22"
  - text: [deregister funtion not found, "bug, register funtion not found"]
    regex: 'not found (?P<symbol>\w+)'
    class: failure
    rule: hook-registration-failed
    means: A storage driver exports only one of its two hooks. `{symbol}` is missing or is not a GPL export, so nvidia-fs leaves that driver out.
    example: "[ 95.4] deregister funtion not found rpcrdma_unregister_nvfs_dma_ops"
  - text: [nvfs modules probe failed]
    driver: nvidia
    class: failure
    rule: hook-registration-failed
    effect: doubts
    means: nvidia-fs could not register with the storage drivers, so its device did not open for that process.
    example: "[ 95.4] nvidia-fs:nvfs modules probe failed with error :-22"
  - text: [failing symbol_get of non-GPLONLY symbol]
    regex: 'symbol (?P<symbol>(?:ibm_scale|scatefs|sfxv|nvmesh|scsi)_\w*register_(?:nvfs_dma|dma_scsi)_ops)'
    class: failure
    rule: hook-registration-failed
    means: A storage driver exports `{symbol}` as a non-GPL symbol, which this kernel will not hand to nvidia-fs.
    next: Ask the driver's vendor for a build that exports its two GDS hooks as GPL symbols.
    example: "[ 95.4] failing symbol_get of non-GPLONLY symbol scatefs_register_nvfs_dma_ops."

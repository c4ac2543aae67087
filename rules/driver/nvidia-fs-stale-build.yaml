id: nvidia-fs-stale-build
title: nvidia-fs was built for another driver or kernel
severity: error
closes: [nvfs]
depth: 5
host_wide: true
explains: [nvidia-fs-not-loaded, gpu-pin-failed, direct-io-failed]
messages:
  layout: { from: kernel, driver: nvidia, text: [Incompatible page table version] }
cases:
  - when: [log.layout]
    message: nvidia-fs was built against another version of the GPU driver, and cannot pin GPU memory.
  - when: [shown(scope.driver.loaded) == false, shown(scope.driver.built_for_other_kernel)]
    confidence: medium
    message: nvidia-fs is built for kernel {{ scope.driver.built_for_other_kernel }}, and {{ scope.platform.kernel }} is running.
why: DKMS does not rebuild nvidia-fs when only the GPU driver changes.
who: Node admin
fix: Rebuild the module against the present driver and kernel, and reload it.
run: |
  sudo dkms build --force nvidia-fs/{{ (shown(scope.driver.installed) or 'VERSION') | sh }}
  sudo dkms install --force nvidia-fs/{{ (shown(scope.driver.installed) or 'VERSION') | sh }}
  sudo modprobe -r nvidia_fs; sudo modprobe nvidia_fs
caution: Stop the jobs that use GDS first. After a kernel BUG, reboot instead of reloading.
check: "`gdsio` completes, and `dmesg` shows no new nvidia-fs error."
tests:
  - name: after a driver upgrade
    input: "nvidia-fs:nvfs_pin_gpu_pages:1383 Incompatible page table version 0x00020000\n"
    expect: error
  - name: it was reloaded since
    input: |
      [ 50.0] nvidia-fs:nvfs_pin_gpu_pages:1383 Incompatible page table version 0x00020000
      [ 99.0] nvidia_fs: registered correctly with major number 509
    expect: info
  - name: a notice that a hand-built module survives
    input: "[ 9.0] nvidia_fs: no symbol version for nvidia_p2p_get_pages\n"
    expect: quiet
  - name: it would not load
    input: "[ 9.0] nvidia_fs: disagrees about version of symbol module_layout\n"
    expect: error
  - name: a route is shown all the same
    input: |
      modprobe: ERROR: could not insert 'nvidia_fs': Exec format error
      [ 9.0] nvidia_fs: disagrees about version of symbol module_layout
      NVMe : nvfs, compat
    expect: quiet
    verdict: ready

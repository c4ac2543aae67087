id: nvidia-fs-known-bug
title: This nvidia-fs version has a known defect
severity: error
closes: [nvfs]
depth: 5
host_wide: true
explains: [direct-io-failed, gpu-pin-failed, posix-io-observed]
messages:
  verify: { from: kernel, driver: nvidia, text: [rw_verify_area failed with -14], stage: io }
  shadow: { from: kernel, driver: nvidia, text: [Unable to pin shadow buffer pages], regex: 'ret= ?-14' }
cases:
  - when:
      - any: [log.verify, "(shown(scope.driver.version) or shown(scope.driver.installed)) == '2.25.6'"]
      - not shown(scope.driver.version) or '2.25.6' is startingwith(scope.driver.version)
    message: nvidia-fs 2.25.6 has a regression that fails every direct read and write with -14.
    fix: Install nvidia-fs 2.25.7 or later, and reload the module. Going back to 2.24.3 also works.
  - when:
      - log.shadow
      - not shown(scope.driver.version) or scope.driver.version == '2.26' or scope.driver.version is older_than('2.26.6')
    message: >-
      nvidia-fs cannot pin its shadow buffers, a defect of versions before 2.26.6 on newer kernels.
      Every buffer mapping fails, and I/O goes through host memory.
    fix: Install nvidia-fs 2.26.6 or later, and reload the module.
why: The module loads and gdscheck looks healthy, so the defect shows only when data moves.
who: Node admin
run: sudo modprobe -r nvidia_fs && sudo modprobe nvidia_fs
caution: Stop the jobs that use GDS before reloading.
check: "`/proc/driver/nvidia-fs/stats` names the new version, and `gdsio` completes."
tests:
  - name: the regression's signature
    input: "[ 245.7] nvidia-fs:rw_verify_area failed with -14\n"
    expect: error
    says: 2.25.7
  - name: the loaded version
    input: "NVFS Driver(version: 2.25.6)\n"
    expect: error
  - name: shadow buffers
    input: "nvidia-fs:nvfs_mgroup_pin_shadow_pages:397 Unable to pin shadow buffer pages 256 ret= -14\n"
    expect: error
    says: 2.26.6
  - name: the bad version is only on offer
    input: "nvidia-fs-dkms/unknown 2.25.6-1 amd64 [upgradable from: 2.24.3-1]\n"
    expect: quiet

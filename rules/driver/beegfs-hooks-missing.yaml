id: beegfs-hooks-missing
title: The BeeGFS client has no GDS hooks
severity: error
closes: [nvfs]
depth: 3
explains: [no-direct-route]
for_each: { path: paths }
messages:
  without: { from: kernel, text: [Built without NVFS RDMA support] }
  unregistered: { from: cufile, text: [symbols not found], regex: '(?i)beegfs.* symbols not found', stage: file, touches: beegfs }
applies:
  - path.storage == 'beegfs'
  - not shown(scope.config.forced)
  - shown(scope.driver.loaded) != false and shown(scope.devices.present) != false
cases:
  - when: [log.without, not shown(path.routes)]
  - when:
      - shown(log.unregistered)
      - shown(scope.gdscheck.module_seen) != false
  - when: [not path.routes, scope.gdscheck.module_seen, shown(path.hooks) != true]
  - when: [shown(path.hooks) == false, scope.driver.loaded, not shown(path.routes)]
message: The BeeGFS client was built without GDS support, so it has not registered with nvidia-fs.
why: The client has GDS from 7.3.0, and only when it is built against the nvidia-fs and OFED headers.
who: Node admin
fix: >-
  Add `NVFS_INCLUDE_PATH`, `NVIDIA_INCLUDE_PATH` and `OFED_INCLUDE_PATH` to `buildArgs` in
  beegfs-client-autobuild.conf, then rebuild and restart the client.
caution: Restarting the client unmounts BeeGFS, so drain the node.
check: The kernel log says `Built with NVFS RDMA support`, and gdscheck's BeeGFS row offers a route.
tests:
  - name: the module says so
    input: |
      beegfs_nodev on /beegfs type beegfs (rw,cfgFile=/etc/beegfs/beegfs-client.conf)
      [ 20.5] beegfs: Built without NVFS RDMA support.
    expect: error
  - name: built with it
    input: |
      beegfs_nodev on /beegfs type beegfs (rw,cfgFile=/etc/beegfs/beegfs-client.conf)
      [ 20.5] beegfs: Built with NVFS RDMA support.
    expect: quiet

id: nfs-nconnect-dropped
title: The mount has fewer connections than were asked for
severity: warning
for_each: { path: paths }
applies:
  - path.storage == 'nfs'
when:
  - path.stack.nfs.connections < (path.stack.nfs.asked_connections or 0)
message: >-
  {{ path.name }} has {{ path.stack.nfs.connections | counted('connection') }}, and {{ path.stack.nfs.asked_connections }} were asked for.
cases:
  - when:
      - path.stack.nfs.connections == 1 and path.mount.transport == 'rdma'
      - shown(path.mount.version) and path.mount.version is not older_than('4')
    fix: >-
      Kernels before about 6.9 ignore `nconnect` for NFSv4 over RDMA, without a message. Mount with
      `vers=3`, or use a newer kernel or the storage vendor's client.
  - fix: >-
      Unmount every mount of this server, and mount this one first. Mounts of one server share their
      connections, and the first decides how many there are.
why: The mount succeeds either way, and then runs at the speed of the connections that it has.
who: Node admin
caution: Unmounting interrupts whatever uses the server. NFSv3 locks and authenticates differently from NFSv4. The old options undo the change.
check: /proc/self/mountstats has one `xprt:` line for each connection that was asked for.
tests:
  - name: NFSv4 over RDMA
    files:
      fstab: "nas:/sets /data nfs vers=4.2,proto=rdma,nconnect=8,_netdev 0 0\n"
      mounts: "nas:/sets on /data type nfs4 (rw,vers=4.2,hard,proto=rdma,addr=192.0.2.9)\n"
    expect: warning
    says: vers=3
  - name: asked for at a prompt
    input: |
      root@gpu-01:~# mount -t nfs -o vers=3,rdma,nconnect=8 nas:/sets /data
      root@gpu-01:~# mount -t nfs
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,nconnect=2,addr=192.0.2.9)
    expect: warning
  - name: all are there
    files:
      fstab: "nas:/sets /data nfs vers=3,proto=rdma,nconnect=8,_netdev 0 0\n"
      mounts: "nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,nconnect=8,addr=192.0.2.9)\n"
    expect: quiet

id: mount-failed
title: The file system failed to mount
severity: error
symptom: true
depth: 4
explains: [no-direct-route, nvme-hooks-missing, rpcrdma-hooks-missing, lustre-hooks-missing]
for_each: { path: paths }
applies:
  - path.mount_failure
message: "{{ path.name }} could not be mounted: {{ path.mount_failure }}."
why: No later mount table shows it mounted, so there is no storage for GDS to use.
who: Node admin
fix: Mount it again with `-v`, and send the output with the kernel's last messages.
run: |
  sudo mount -v {{ (shown(path.target) or 'MOUNT') | sh }}
  sudo dmesg -T | tail -n 30
check: "`findmnt` lists the mount."
tests:
  - name: a refused transport
    input: |
      $ mount -o rdma nas:/sets /data
      mount.nfs: requested NFS version or transport protocol is not supported
    expect: error
  - name: it was mounted afterwards
    input: |
      $ mount -o rdma nas:/sets /data
      mount.nfs: Connection timed out
      $ mount | grep data
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)
    expect: quiet
  - name: through a pipe the narration comes last
    input: |
      $ mount -v -o rdma nas:/sets /data 2>&1 | tee mount.log
      mount.nfs: mount(2): Connection refused
      mount.nfs: Connection refused
      mount.nfs: timeout set for Tue Feb  3 09:02:00 2026
      mount.nfs: trying text-based options 'rdma,vers=4.2,addr=192.0.2.9'
    expect: error
    says: "/data could not be mounted: Connection refused"
  - name: a later version was accepted
    input: |
      $ mount -v nas:/sets /data 2>&1 | tee mount.log
      mount.nfs: mount(2): Protocol not supported
      mount.nfs: portmap query retrying: RPC: Timed out
      mount.nfs: timeout set for Tue Feb  3 09:02:00 2026
      mount.nfs: trying text-based options 'vers=4.2,addr=192.0.2.9'
      mount.nfs: trying text-based options 'addr=192.0.2.9'
    expect: quiet
  - name: a second mount succeeded
    input: |
      mount.nfs: timeout set for Tue Feb  3 09:02:00 2026
      mount.nfs: Connection refused
      mount.nfs: timeout set for Tue Feb  3 09:09:00 2026
      mount.nfs: trying text-based options 'rdma,vers=4.2,addr=192.0.2.9'
    expect: quiet
  - name: as kubelet passes it on
    input: |
      Warning  FailedMount  4s  kubelet  MountVolume.SetUp failed for volume "sets" : mount failed: exit status 32
      Output: mount.nfs: Connection refused
    expect: error
    says: "could not be mounted: Connection refused"
  - name: as Ansible passes it on
    input: |
      fatal: [elm-02]: FAILED! => {"changed": false, "msg": "Error mounting /sets: mount.nfs: Connection timed out\n"}
    expect: error
    says: Connection timed out.
  - name: the client's module is missing
    input: |
      mount: /pfs: unknown filesystem type 'lustre'.
    expect: error
    says: /pfs could not be mounted
  - name: a file system that GDS cannot use
    input: |
      mount: /stick: unknown filesystem type 'ntfs'.
    expect: quiet
  - name: it was mounted already
    input: |
      mount.lustre: according to /etc/mtab 192.0.2.2@o2ib:/fs is already mounted on /pfs
    expect: quiet

id: userspace-rdma-not-needed
title: Userspace RDMA unsupported is expected
severity: expected
applies:
  - "'weka' not in scope.storages and 'gpfs' not in scope.storages"
when:
  - not scope.gdscheck.userspace_rdma
message: >-
  `Userspace RDMA : Unsupported`, and the PeerDirect and rdma lines under it, matter only for WEKA
  and Storage Scale. The bundle shows neither.
why: NVMe, NFS, Lustre and BeeGFS move data in the kernel, and use neither libcufile_rdma.so nor nvidia_peermem.
tests:
  - name: with NFS
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)
      Userspace RDMA : Unsupported
    expect: expected
  - name: with WEKA it is the fault
    input: |
      fs1 on /weka type wekafs (rw,writecache)
      Userspace RDMA : Unsupported
    expect: quiet

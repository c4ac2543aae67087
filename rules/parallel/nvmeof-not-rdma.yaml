id: nvmeof-not-rdma
title: NVMe over Fabrics is not on RDMA
severity: warning
confidence: medium
for_each: { path: paths }
applies:
  - path.storage in ['nvme', 'nvmeof']
when:
  - path.stack.nvme_transport in ['tcp', 'fc']
message: The drive under {{ path.name }} is attached over {{ path.stack.nvme_transport | upper }}, which has no direct route.
why: Of the fabric transports, only the RDMA driver has the nvidia-fs hooks. The device's name is that of a local drive either way.
who: Node admin
fix: Connect the namespace with `nvme connect -t rdma`.
caution: Disconnecting needs the file system unmounted. Connecting as before undoes the change.
check: "`nvme list-subsys` shows `rdma` for its controllers."
tests:
  - name: over TCP
    input: |
      /dev/nvme2n1 on /data type xfs (rw,relatime)
      nvme-subsys2 - NQN=nqn.2020-01.example:a
       +- nvme2 tcp traddr=192.0.2.8,trsvcid=4420 live
    expect: warning
  - name: another drive is
    input: |
      /dev/nvme1n1 on /data type xfs (rw,relatime)
      nvme-subsys1 - NQN=nqn.2020-01.example:a
       +- nvme1 rdma traddr=192.0.2.8,trsvcid=4420 live
      nvme-subsys2 - NQN=nqn.2020-01.example:b
       +- nvme2 tcp traddr=192.0.2.8,trsvcid=4420 live
    expect: quiet

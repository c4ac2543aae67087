id: trusted-mount
title: The team has tested this filer
severity: pass
effect: proves
for_each: { path: paths }
cases:
  - when: ["path.storage == 'nfs'"]
    message: This filer passed the team's acceptance test.
why: A team may believe it, and that is no measurement.
tests:
  - name: an NFS mount
    input: "filer.example.net:/vol/a on /mnt/a type nfs (rw,vers=3,proto=rdma)\n"
    expect: pass
  - name: no NFS mount
    input: "/dev/nvme0n1 on /mnt/a type xfs (rw)\n"
    expect: quiet

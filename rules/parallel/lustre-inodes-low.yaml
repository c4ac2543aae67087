id: lustre-inodes-low
title: A Lustre target is running out of inodes
severity: warning
host_wide: true
for_each: { system: scope.stack.lustre.inodes }
thresholds: { percent: 90 }
applies:
  - scope.stack.lustre.in_use
when:
  - system.most >= thresholds.percent
subject: "{{ system.mount }}"
message: "{{ system.targets[0].name }} has used {{ system.targets[0].percent }}% of its inodes."
why: Once they are gone, creating a file there fails with "No space left on device", whatever space is free.
who: Storage admin
fix: Pack small files into archives or shards, or spread directories over more MDTs.
check: "`lfs df -i` shows every target under {{ thresholds.percent }}%."
tests:
  - name: the MDT
    input: |
      UUID Inodes IUsed IFree IUse% Mounted on
      fs-MDT0000_UUID 100 96 4 96% /lustre[MDT:0]
    expect: warning
  - name: just under
    input: |
      UUID Inodes IUsed IFree IUse% Mounted on
      fs-MDT0000_UUID 100 89 11 89% /lustre[MDT:0]
    expect: quiet

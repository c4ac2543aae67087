id: lustre-ost-full
title: A Lustre target is nearly full
severity: warning
host_wide: true
for_each: { system: scope.stack.lustre.space }
thresholds: { percent: 90 }
applies:
  - scope.stack.lustre.in_use
when:
  - system.most >= thresholds.percent
subject: "{{ system.mount }}"
message: >-
  {{ system.targets[0].name }} is {{ system.targets[0].percent }}% full. The OSTs of {{ system.mount }} average {{ system.mean }}%.
why: A write fails with "No space left on device" when its own target is full, however much room the others have.
who: Storage admin
fix: Move the largest files off that target with `lfs migrate`, and stripe large files more widely. If all targets are full, delete data or add capacity.
run: lfs find {{ system.mount | sh }} --ost {{ (system.targets[0].name ~ '_UUID') | sh }} --size +10G
caution: Migrating copies each file, which loads the servers, and can block a process that is writing it.
check: "`lfs df` shows every target under {{ thresholds.percent }}%."
tests:
  - name: one of two
    input: |
      fs-OST0000_UUID 100 20 80 20% /lustre[OST:0]
      fs-OST0001_UUID 100 94 6 94% /lustre[OST:1]
    expect: warning
    says: fs-OST0001
  - name: inodes are not space
    input: |
      UUID Inodes IUsed IFree IUse% Mounted on
      fs-OST0001_UUID 100 94 6 94% /lustre[OST:1]
    expect: quiet

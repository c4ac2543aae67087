id: observations-conflict
title: Two observations contradict each other
severity: warning
effect: doubts
for_each: { path: paths, conflict: path.conflicts }
when:
  - conflict
message: >-
  Two undated outputs disagree about
  {{ {'routes': 'whether there is a direct route', 'transport': "the mount's transport",
  'io': 'whether I/O takes a direct route',
  'module': 'whether nvidia-fs is loaded', 'devices': 'whether /dev/nvidia-fs* exists'}[conflict] }}.
why: They are from different times or from different machines, and nothing says which.
who: Support engineer
fix: >-
  Find out which is which. Then give the later one with `--then`, or name each one's machine with
  `--scope FILE=node/NAME`.
check: The report no longer shows this finding.
tests:
  - name: two reports
    files: { a.txt: "NFS : Supported\n", b.txt: "NFS : Unsupported\n" }
    expect: warning
    verdict: unknown
  - name: in one session the later decides
    input: |
      $ gdscheck -p | grep NFS
      NFS : Unsupported
      $ gdscheck -p | grep NFS
      NFS : Supported
    expect: quiet
    verdict: ready
  - name: a driver that is found and then denied
    input: |
      /dev/nvme1n1 on /scratch type xfs (rw,noatime)
      03-02-2026 09:00:00:5 [pid=71 tid=71] INFO   cufio-drv:11 NVMe: driver support OK
      03-02-2026 09:00:00:5 [pid=71 tid=71] INFO   cufio-drv:12 NVMe : Unsupported (Disabled)
    expect: quiet
    verdict: blocked

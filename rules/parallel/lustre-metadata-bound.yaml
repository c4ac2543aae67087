id: lustre-metadata-bound
title: The load on Lustre is mostly metadata
severity: info
confidence: medium
host_wide: true
thresholds: { calls: 100000, kib_per_call: 128 }
applies:
  - scope.stack.lustre.in_use
cases:
  - when:
      - scope.stack.lustre.calls.metadata >= thresholds.calls
      - scope.stack.lustre.calls.kib_each < thresholds.kib_per_call
    message: >-
      The client has made {{ scope.stack.lustre.calls.metadata | counted('metadata call') }}, and moved
      {{ scope.stack.lustre.calls.kib_each }} KiB of data for each.
  - when: [scope.stack.lustre.single_mdt]
    confidence: low
    message: One MDT serves all of {{ scope.stack.lustre.single_mdt | listed }}, which matters if it holds very many files.
why: With small files the time goes to opening them on the metadata server, and GDS speeds up only the transfer.
fix: Pack small files into large shards, keep them on the MDT with Data-on-MDT, or spread the directory over several MDTs.
tests:
  - name: many opens and little data
    input: |
      llite.fs-ff00.stats=
      read_bytes 500000 samples [bytes] 10 9000 2000000000
      open 500000 samples [usecs] 1 9 900
    expect: info
  - name: large files
    input: |
      llite.fs-ff00.stats=
      read_bytes 500000 samples [bytes] 10 9000 900000000000000
      open 500000 samples [usecs] 1 9 900
    expect: quiet

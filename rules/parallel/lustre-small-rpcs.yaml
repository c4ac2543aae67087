id: lustre-small-rpcs
title: Most Lustre RPCs are small
severity: info
host_wide: true
thresholds: { percent: 50, rpcs: 1000 }
applies:
  - scope.stack.lustre.in_use
when:
  - scope.stack.lustre.rpcs.count >= thresholds.rpcs
  - scope.stack.lustre.rpcs.small_percent >= thresholds.percent
message: "{{ scope.stack.lustre.rpcs.small_percent }}% of {{ scope.stack.lustre.rpcs.count | counted('RPC') }} carried fewer than 256 pages, which is 1 MiB with 4 KiB pages."
why: Direct I/O is not merged in the client, so each small request costs a round trip to a server.
fix: Have the application read and write 4 MiB or more at a time. With 64 KiB pages, as on many Arm kernels, 64 pages is already that.
tests:
  - name: mostly single pages
    input: |
      pages per rpc  rpcs % cum % | rpcs % cum %
      1:   9000 90 90 | 0 0 0
      1024: 1000 10 100 | 0 0 0
    expect: info
  - name: the next histogram is not of sizes
    input: |
      pages per rpc  rpcs % cum % | rpcs % cum %
      1024: 1000 100 100 | 0 0 0
      rpcs in flight  rpcs % cum % | rpcs % cum %
      1:   9000 90 90 | 0 0 0
    expect: quiet

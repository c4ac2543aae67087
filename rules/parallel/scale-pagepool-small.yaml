id: scale-pagepool-small
title: The Storage Scale page pool is small
severity: info
host_wide: true
thresholds: { gib: 8 }
applies:
  - scope.stack.clients.has_scale or 'gpfs' in scope.storages
when:
  - scope.stack.clients.pagepool_gib < thresholds.gib
message: The page pool is at most {{ scope.stack.clients.pagepool_gib | round(1) }} GiB.
why: It is the client's only cache, and it limits prefetching for all I/O that does not go through GDS.
fix: Raise `pagepool` for the GPU nodes with `mmchconfig`. The memory is pinned, so jobs lose it.
tests:
  - name: one GiB
    input: "Configuration data for cluster a.example:\npagepool 1G\n"
    expect: info
  - name: small only for some class
    input: "Configuration data for cluster a.example:\npagepool 32G\n[gui]\npagepool 1G\n"
    expect: quiet

id: nfs-retransmits
title: NFS requests are being sent again
severity: warning
for_each: { path: paths }
thresholds: { percent: 1, requests: 1000 }
applies:
  - path.storage == 'nfs'
when:
  - path.stack.nfs.requests.count >= thresholds.requests
  - path.stack.nfs.requests.percent >= thresholds.percent
message: >-
  {{ path.name }} has retransmitted {{ path.stack.nfs.requests.retransmits | grouped }} times in
  {{ path.stack.nfs.requests.count | counted('request') }} ({{ path.stack.nfs.requests.percent | round(1) }}%) since it was mounted.
why: A request is sent again only after a timeout or a lost connection, so each one is a long stall.
who: Network admin
fix: Check the storage port's error counters, the MTU and flow control along the path, and the server's load.
check: In /proc/self/mountstats, the first two numbers of READ and WRITE rise by the same amount during a test.
tests:
  - name: three in a hundred
    input: |
      device nas:/sets mounted on /data with fstype nfs statvers=1.1
        opts: rw,vers=3,hard,proto=rdma
        per-op statistics
          READ: 50000 51500 4 1 1 1 1 1 0
    expect: warning
  - name: failed lookups are not retransmits
    input: |
      device nas:/sets mounted on /data with fstype nfs statvers=1.1
        opts: rw,vers=3,hard,proto=rdma
        per-op statistics
          LOOKUP: 50000 50002 0 1 1 1 1 1 9000
    expect: quiet

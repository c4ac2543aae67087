id: test-timed-out
title: The test did not finish
severity: warning
effect: doubts
when:
  - shown(scope.test_timed_out)
message: gdsio was still running at the collector's time limit, and was ended.
why: >-
  A test of this size takes seconds. One that hangs points at a stuck mount, RDMA connection or
  driver, whatever gdscheck says is supported.
who: Node admin
fix: >-
  Check that plain I/O to the mount returns, and read the kernel log from the time of the test. If
  the storage is only slow, collect again with a longer `--timeout`.
check: "`gdsdoctor collect --prove` finishes, and its bundle is proven."
tests:
  - name: ended by the collector
    input: |
      $ gdscheck -p | grep NVMe
      NVMe : Supported
      $ gdsio -f /data/t -x 0 -I 1
      ...
      gdsdoctor: timed out after 60 s
    expect: warning
    verdict: unknown
  - name: a later run finished
    input: |
      $ gdsio -f /data/t -x 0 -I 1
      ...
      gdsdoctor: timed out after 60 s
      $ gdsio -f /data/t -x 0 -I 1
      IoType: WRITE XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec
    expect: quiet

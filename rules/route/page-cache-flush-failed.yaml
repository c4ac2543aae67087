id: page-cache-flush-failed
title: Flushing the page cache failed
severity: warning
when:
  - scope.counters.flush_failures.count > 0
message: nvidia-fs failed {{ scope.counters.flush_failures.count | counted('time') }} to flush cached pages before a direct write.
why: >-
  A direct write has to evict the file's cached pages first. It cannot while another process keeps
  them mapped or dirty, and the write may then fail with EIO.
who: Application owner
fix: Do not map a file, or write it through the page cache, while cuFile writes it.
check: "`pg-cache-fail` and `pg-cache-eio` in /proc/driver/nvidia-fs/stats stop rising."
tests:
  - name: a failed flush
    input: "Writes : err=0 io_state_err=0 pg-cache=9 pg-cache-fail=2 pg-cache-eio=0\n"
    expect: warning
  - name: flushes that worked
    input: "Writes : err=0 io_state_err=0 pg-cache=9 pg-cache-fail=0 pg-cache-eio=0\n"
    expect: quiet

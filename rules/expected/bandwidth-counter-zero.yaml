id: bandwidth-counter-zero
title: The bandwidth counter reads 0
severity: expected
when:
  - scope.counters.rate_is_zero
message: "`Bandwidth(MiB/s)=0` is normal after a run of under a second."
why: The driver recomputes the rate about once a second. The request counts are what show the route.
tests:
  - name: a short run
    input: |
      Reads : n=64 ok=64 err=0 readMiB=64 io_state_err=0
      Reads : Bandwidth(MiB/s)=0 Avg-Latency(usec)=0
    expect: expected
  - name: no run at all
    input: |
      Reads : n=0 ok=0 err=0 readMiB=0 io_state_err=0
      Reads : Bandwidth(MiB/s)=0 Avg-Latency(usec)=0
    expect: quiet

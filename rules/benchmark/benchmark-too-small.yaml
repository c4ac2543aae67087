id: benchmark-too-small
title: The test is too small to measure throughput
severity: info
applies:
  - scope.stack.benchmarks
when:
  - scope.stack.benchmarks | selectattr('is_small') | list
  - not scope.stack.benchmarks | selectattr('is_best') | list
message: >-
  {% set test = scope.stack.benchmarks | selectattr('is_small') | last %}
  The {{ test.tool }} run ({{ test.test }}) {{ 'moved less than 1 GiB' if (shown(test.run.gib) or 0) < 1 else 'lasted less than a second' }}.
  It can show that I/O works, and not how fast the path is.
why: Start-up time and caches dominate so short a run.
fix: For a throughput figure, run at least 8 threads with requests of 1 MiB or more, for 30 seconds.
tests:
  - name: 64 MiB
    input: "IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec, Avg_Latency: 800.0 usecs ops: 64 total_time 0.05 secs\n"
    expect: info
  - name: 300 GiB
    input: "IoType: READ XferType: GPUD Threads: 8 DataSetSize: 314572800/8388608(KiB) IOSize: 1024(KiB) Throughput: 10.0 GiB/sec, Avg_Latency: 800.0 usecs ops: 307200 total_time 30.0 secs\n"
    expect: quiet

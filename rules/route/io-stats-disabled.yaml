id: io-stats-disabled
title: nvidia-fs is not counting I/O
severity: info
when:
  - not scope.counters.counting
message: nvidia-fs is not counting reads and writes, so its statistics cannot show whether I/O uses it.
why: Counting is off by default. Error counts are kept all the same.
fix: Turn counting on for a test.
run: echo 1 | sudo tee /sys/module/nvidia_fs/parameters/rw_stats_enabled
tests:
  - name: counting off
    input: "IO stats: Disabled, peer IO stats: Disabled\n"
    expect: info
  - name: only peer statistics are off
    input: "IO stats: Enabled, peer IO stats: Disabled\n"
    expect: quiet

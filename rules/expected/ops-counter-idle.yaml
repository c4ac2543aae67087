id: ops-counter-idle
title: The Ops counters read 0
severity: expected
when:
  - scope.counters.in_flight == 0
message: "`Ops : Read=0 Write=0` counts only the requests in flight at that instant."
why: It reads 0 after any run has finished, and always while counting is off.
tests:
  - name: after a run
    input: "Ops : Read=0 Write=0 BatchIO=0\n"
    expect: expected
  - name: during one
    input: "Ops : Read=16 Write=0 BatchIO=0\n"
    expect: quiet

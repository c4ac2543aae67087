id: application-bypasses-cufile
title: The application does not call cuFile
severity: error
shows_fallback: true
depth: 5
for_each: { path: paths }
applies:
  - path.interest != 'other'
when: ["false"]
message: The application does not call cuFile.
why: >-
  gdscheck and gdsio show what the machine can do. An application that skips cuFile leaves no trace in
  cufile.log or the counters, and turning cuFile's own fallback off does not stop it.
who: Application owner
fix: Turn cuFile on in the application.
check: While the job runs, `gds_stats -p PID -l 3` shows its requests with `posix=0`.
tests:
  - name: x
    input: "zzqq cufile off\n"
    expect: error
  - name: y
    input: "NFS : Supported\n"
    expect: quiet

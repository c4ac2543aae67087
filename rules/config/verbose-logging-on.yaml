id: verbose-logging-on
title: Verbose logging is on
severity: info
when:
  - scope.config.log_level in ['DEBUG', 'TRACE']
message: cuFile logs at {{ scope.config.log_level }}, which costs throughput.
why: At DEBUG and TRACE, cuFile writes several lines for each request.
fix: Set `logging.level` back to `ERROR`, and unset `CUFILE_LOGGING_LEVEL`, before measuring.
tests:
  - name: by variable
    input: "CUFILE_LOGGING_LEVEL=TRACE\n"
    expect: info
  - name: INFO is cheap
    input: "CUFILE_LOGGING_LEVEL=INFO\n"
    expect: quiet

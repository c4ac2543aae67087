id: unrecognised-log-errors
title: cufile.log has other errors
severity: info
when:
  - scope.other_errors
message: >-
  cufile.log has {{ scope.other_errors | sum | counted('ERROR line') }} that no rule knows.
why: libcufile is closed source, so the list of its messages is incomplete. These are shown, and not judged.
tests:
  - name: repeats are grouped
    input: |
      03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:12 widget 7 is out of tune
      03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:12 widget 8 is out of tune
    expect: info
    says: 2 ERROR lines
  - name: a known error
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  0:140 unable to load,  liburcu-bp.so.6\n"
    expect: quiet

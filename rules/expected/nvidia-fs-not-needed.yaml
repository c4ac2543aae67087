id: nvidia-fs-not-needed
title: nvidia-fs is not needed here
severity: expected
applies:
  - scope.bypasses_module
when:
  - any: [not scope.driver.loaded, scope.counters.idle, not scope.devices.present]
message: >-
  {% set path = paths | selectattr('bypasses_module') | first %}
  {{ (shown(path.routes[0]) or 'p2pdma') | label }} serves {{ path.name }} without nvidia-fs, so it is no fault that
  {{ 'its counters stay at 0' if shown(scope.counters.idle) else 'the module or its devices are absent' }}.
why: P2PDMA and C2C use the kernel's own peer-to-peer support. cuFile prefers them where nvidia-fs is loaded too.
tests:
  - name: idle counters under P2PDMA
    input: |
      NVMe P2PDMA : Supported
      Reads : n=0 ok=0 err=0 readMiB=0 io_state_err=0
    expect: expected
  - name: NFS does need it
    input: |
      NFS : Supported
      Reads : n=0 ok=0 err=0 readMiB=0 io_state_err=0
    expect: quiet

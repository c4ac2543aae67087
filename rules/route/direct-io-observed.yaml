id: direct-io-observed
title: I/O took a direct route
severity: pass
effect: proves
for_each: { path: paths }
when:
  - path.proof
cases:
  - when: ["path.proof | rejectattr('basis', 'in', ['lone-counters', 'submissions']) | list"]
  - confidence: medium
basis: >-
  {% for m in path.proof %}{% if not loop.first %} and {% endif %}
  {% if m.basis == 'fallback-off' %}{{ m.direction }}s with fallback off
  {% else %}{{ m.requests | counted(shown(m.direction) or 'request') }}{% endif %}{% endfor %}
  {% if shown(path.proof[0].route) %}via {{ path.proof[0].route | label }}{% endif %}
message: >-
  {% for m in path.proof %}
  {% set what = shown(m.direction) or 'request' %}
  {% set size = ' (' ~ (m.mib | grouped) ~ ' MiB)' if shown(m.mib) else '' %}
  {% if m.basis == 'statistics' %}cuFile counted {{ m.requests | counted(what) }}{{ size }}
  {%- if shown(m.route) %} through {{ m.route | label }}{% endif %}, none by POSIX and none failed.
  {% elif m.basis == 'fallback-off' %}cuFile {{ what }}s{{ size }} succeeded with fallback off.
  {% elif m.basis == 'submissions' %}The latest run submitted {{ m.requests | counted(what) }} to nvidia-fs, and the test succeeded.
  {% elif m.basis == 'sparse-reads' %}{{ m.requests | counted(what) }} reached nvidia-fs during a test that succeeded.
  {% else %}{% set counted = ['counters', 'lone-counters'] %}
  {{ 'and' if not loop.first and loop.previtem.basis in counted else 'nvidia-fs completed' }} {{ m.requests | counted(what) }}{{ size }}
  {{ 'without an error.' if loop.last or loop.nextitem.basis not in counted else '' }}
  {% endif %}{% endfor %}
  {% if 'lone-counters' in path.proof | map(attribute='basis') %}The counters are node-wide and of unknown age.{% endif %}
  {% if path.proof | length == 1 and shown(path.proof[0].direction) %}
  {{ 'Writes' if path.proof[0].direction == 'read' else 'Reads' }} are not measured.{% endif %}
why: >-
  Only counters and logs show the route. `XferType: GPUD`, throughput and a passed verification
  are the same when I/O goes through the CPU.
tests:
  - name: counted after a reset
    input: |
      $ mount
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)
      $ echo 1 > /proc/driver/nvidia-fs/stats
      $ gdsio -f /data/t -x 0 -I 0
      IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec
      $ grep Reads /proc/driver/nvidia-fs/stats
      Reads : n=64 ok=64 err=0 readMiB=64 io_state_err=0
    expect: pass
    says: 64 reads (64 MiB)
    verdict: proven
  - name: cuFile's own counts
    input: "GPU 0 Read: bw=2 n=90 pcie p2pdma=90 nvfs=0 posix=0 unalign=0 err=0 MiB=90\n"
    expect: pass
    says: through P2PDMA
  - name: success with fallback off
    input: |
      properties.use_compat_mode : false
      IoType: WRITE XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 0.8 GiB/sec
    expect: pass
    says: with fallback off
  - name: submissions and the test's success
    files:
      cufile.log: "03-02-2026 09:00:00:5 [pid=71 tid=71] DEBUG  0:1709 nvfs_io_submit file_offset 0 size 1048576 gpu_offset 0\n"
      gdsio.txt: "IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec\n"
    expect: pass
  - name: sparse reads rise with counting off
    input: |
      Sparse Reads : n=10 io=0 holes=0 pages=0
      IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec
      Sparse Reads : n=74 io=0 holes=0 pages=0
    expect: pass
  - name: the variable does not turn fallback off
    input: |
      $ CUFILE_ALLOW_COMPAT_MODE=false gdsio -f /data/t -x 0 -I 0
      IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec
    expect: quiet
  - name: fallback was turned off only after the test
    input: |
      $ gdsio -f /data/t -x 0 -I 0
      IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 1.2 GiB/sec
      $ vi /etc/cufile.json
      $ gdscheck -p | grep compat
      properties.use_compat_mode : false
    expect: quiet
  - name: WEKA writes use POSIX even with fallback off
    input: |
      $ mount
      fs1 on /weka type wekafs (rw,writecache)
      $ gdscheck -p | grep compat
      properties.use_compat_mode : false
      $ gdsio -f /weka/t -x 0 -I 1
      IoType: WRITE XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) Throughput: 0.8 GiB/sec
    expect: quiet
  - name: old counts that did not rise
    input: |
      Reads : n=900 ok=900 err=0 readMiB=900 io_state_err=0
      Reads : n=900 ok=900 err=0 readMiB=900 io_state_err=0
    expect: quiet
  - name: node-wide counters prove no container
    input: |
      $ kubectl exec train-0 -- cat /proc/driver/nvidia-fs/stats
      Reads : n=64 ok=64 err=0 readMiB=64 io_state_err=0
    expect: quiet
  - name: every page read was a hole
    input: |
      Reads : n=64 ok=64 err=0 readMiB=64 io_state_err=0
      Sparse Reads : n=64 io=64 holes=64 pages=16384
    expect: quiet

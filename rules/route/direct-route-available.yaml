id: direct-route-available
title: A direct route is available
severity: pass
effect: supports
for_each: { path: paths }
cases:
  - when: [path.routes, shown(path.storage)]
    message: >-
      cuFile offers {{ path.routes | map('label') | listed }} for {{ path.storage | label }}.
  - when: [path.submitted]
    confidence: medium
    message: Requests were handed to a direct route.
  - when: [path.routes]
    confidence: low
    message: >-
      cuFile offers a direct route for some storage. What {{ path.name }} is on is not shown.
basis: >-
  {% if shown(path.submitted) %}requests submitted; completion not shown
  {% elif not shown(path.storage) %}some route is available; storage not known
  {% else %}route available; no I/O is shown using it{% endif %}
why: >-
  A gdscheck row says that a driver for that kind of storage is registered. It says nothing about
  any one mount, or about the route that an application's I/O took.
tests:
  - name: a list of modes
    input: "NFS : nvfs, compat\n"
    expect: pass
    verdict: ready
  - name: submissions alone
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] DEBUG  0:1709 nvfs_io_submit file_offset 0 size 1048576 gpu_offset 0\n"
    expect: pass
    verdict: ready
  - name: p2pdma on NFS can be an echo of the configuration
    input: "NFS : p2pdma, compat\n"
    expect: quiet
    verdict: unknown

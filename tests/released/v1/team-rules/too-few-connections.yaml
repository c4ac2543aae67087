id: too-few-connections
title: A mount has fewer connections than the site's standard
severity: warning
for_each: { path: paths }
thresholds: { connections: 16 }
applies:
  - path.storage == 'nfs'
when:
  - path.stack.nfs.connections < thresholds.connections
message: "{{ path.name }} has {{ path.stack.nfs.connections | counted('connection') }}, and is {{ path.verdict }}."
why: The site mounts its filer with 16 connections.
who: Node admin
fix: Mount it with `nconnect=16`.
tests:
  - name: eight
    input: "nas:/a on /a type nfs (rw,vers=3,hard,proto=rdma,nconnect=8)\n"
    expect: warning

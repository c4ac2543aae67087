id: nfs-server-not-responding
title: An NFS server stopped responding
severity: warning
messages:
  failed: { from: kernel, driver: "nfs: ", text: ["not responding, timed out"], regex: 'server (?P<server>\S+) not', stage: uptime }
  stalled: { from: kernel, driver: "nfs: ", text: ["not responding, still trying"], regex: 'server (?P<server>\S+) not', stage: uptime }
applies:
  - "'nfs' in scope.storages or shown(log.failed) or shown(log.stalled)"
cases:
  - when: [log.failed]
    message: Requests to {{ log.failed | map(attribute='server') | unique | list | listed }} timed out, which on a soft mount fails the I/O.
  - when: [log.stalled]
    message: Requests to {{ log.stalled | map(attribute='server') | unique | list | listed }} stalled, and the client kept trying.
why: All I/O to the server waits meanwhile. The kernel limits how often it logs this, so the count is a minimum.
who: Storage admin
fix: Look for a failover or overload on the server at those times, and for link flaps or dropped packets between it and the node.
check: The kernel logs no more of these during a test.
tests:
  - name: a stall
    input: "[ 900.1] nfs: server nas not responding, still trying\n"
    expect: warning
    says: nas
  - name: only a recovery
    input: "[ 900.1] nfs: server nas OK\n"
    expect: quiet

id: lnet-peer-unreachable
title: An LNet peer does not answer
severity: error
hop: transport
depth: 4
explains: [lustre-target-unreachable, mount-failed, direct-io-failed]
for_each: { path: paths }
messages:
  stalled: { from: kernel, driver: LNet, text: [Timed out tx for, Timed out RDMA with], regex: '(?P<peer>[\d.]+@\w+)', stage: uptime }
applies:
  - path.stack.lustre or shown(log.stalled) and not shown(path.storage)
cases:
  - when: [path.stack.lustre and path.stack.lustre.unreachable_peers]
    message: LNet cannot reach {{ path.stack.lustre.unreachable_peers | listed }}.
  - when: [log.stalled]
    severity: warning
    confidence: medium
    message: Transfers to {{ log.stalled | map(attribute='peer') | unique | list | listed }} have timed out since the last boot.
why: LNet has its own addresses and networks, so it can fail where an IP ping works.
who: Network admin
fix: >-
  Check that both ends have an interface on the same LNet network, number included (`o2ib1` is not
  `o2ib`), that the server is up, and that the fabric between them is.
run: sudo lnetctl net show
check: "`lctl ping` of the peer lists its addresses."
tests:
  - name: a failed ping
    input: "failed to ping 192.0.2.2@o2ib1: Input/output error\n"
    expect: error
  - name: it answered later
    input: |
      root@gpu-01:~# lctl ping 192.0.2.2@o2ib0
      failed to ping 192.0.2.2@o2ib0: Input/output error
      root@gpu-01:~# lctl ping 192.0.2.2@o2ib0
      12345-0@lo
      12345-192.0.2.2@o2ib
    expect: quiet
  - name: NA is normal
    input: "- primary nid: 192.0.2.2@o2ib\n    - nid: 192.0.2.2@o2ib\n      state: NA\n"
    expect: quiet

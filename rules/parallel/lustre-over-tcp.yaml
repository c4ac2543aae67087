id: lustre-over-tcp
title: Lustre runs over TCP
severity: error
hop: transport
depth: 4
explains: [no-direct-route, direct-io-failed]
for_each: { path: paths }
applies:
  - path.stack.lustre
cases:
  - when: [not path.stack.lustre.has_rdma, path.stack.lustre.has_network]
    message: LNet has only a TCP network, so GDS cannot be used on {{ path.name }}.
  - when: [path.stack.lustre.data_over_tcp, not path.stack.lustre.has_efa]
    severity: warning
    confidence: medium
    message: Every OST of {{ path.name }} is connected by its TCP address. Unless Multi-Rail has found an RDMA one, GDS cannot be used on it.
  - when:
      - path.stack.lustre.mounted_by_tcp
      - not path.stack.lustre.has_efa and shown(path.stack.lustre.data_over_tcp) != false
    severity: warning
    confidence: medium
    message: >-
      {{ path.name }} names its servers by TCP addresses. Unless LNet also reaches them over RDMA, as
      it does with EFA, GDS cannot be used on it.
why: LNet's TCP driver cannot handle GPU memory. The `DDN EXAScaler` row of gdscheck is about the client, and not about its network.
who: Node admin
fix: Add the RDMA network to LNet and to /etc/lnet.conf, and mount by the servers' addresses on it.
run: sudo lnetctl net add --net o2ib --if INTERFACE
caution: Mounting again interrupts whatever uses the file system. `lnetctl net del` removes the network.
check: "`lnetctl net show -v` lists an o2ib, efa or kfi network, whose counts rise during a test."
tests:
  - name: only TCP
    input: |
      192.0.2.2@tcp:/fs on /lustre type lustre (rw,flock)
      - net type: tcp
          - nid: 192.0.2.5@tcp
    expect: error
  - name: the mount alone
    input: "192.0.2.2@tcp:/fs on /lustre type lustre (rw,flock)\n"
    expect: warning
  - name: EFA is mounted by a TCP address
    input: |
      192.0.2.2@tcp:/fs on /lustre type lustre (rw,flock)
      - net type: tcp
          - nid: 192.0.2.5@tcp
      - net type: efa
          - nid: 2.5.79.0@efa
    expect: quiet

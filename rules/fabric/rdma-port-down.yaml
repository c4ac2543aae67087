id: rdma-port-down
title: An RDMA port is down
severity: warning
hop: NIC
depth: 6
explains: [lnet-interface-down, lnet-peer-unreachable, lustre-target-unreachable, mount-failed, direct-io-failed]
for_each: { path: paths, port: path.stack.down_ports }
applies:
  - shown(path.stack.down_ports) is not none
subject: "{{ port.name }}"
cases:
  - when: [port.role == 'carries']
    severity: error
    message: "{{ port.name }}, which carries {{ path.name }}, is {{ port.state }}."
  - when: [port.role == 'unused']
    severity: info
    message: "{{ port.name }} is {{ port.state }}. No target of interest uses it."
  - confidence: medium
    message: "{{ port.name }} is {{ port.state }}. The bundle does not show whether the storage uses it."
why: A port that is not active moves no data. An IPoIB interface that is down says nothing about its port.
who: Network admin
fix: >-
  {% if port.state == 'initializing' %}The link is up and no subnet manager has configured it. Check that one runs on this fabric.
  {% else %}If the port is meant to be in use, check its cable, its switch port and that its interface is up.{% endif %}
check: "`ibstat` shows `State: Active` for it."
tests:
  - name: it holds the mount's address
    input: |
      nas:/sets on /data type nfs4 (rw,vers=4.1,hard,proto=rdma,clientaddr=192.0.2.5,addr=192.0.2.9)
      link mlx5_0/1 state DOWN physical_state POLLING netdev eth2
      link mlx5_1/1 state ACTIVE physical_state LINK_UP netdev eth3
      4: eth2: <NO-CARRIER,UP> mtu 9000 state DOWN
          inet 192.0.2.5/24 scope global eth2
    expect: error
  - name: another port carries the mount
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,addr=192.0.2.9)
      link mlx5_0/1 state DOWN physical_state POLLING netdev eth2
      link mlx5_1/1 state ACTIVE physical_state LINK_UP netdev eth3
      5: eth3: <UP> mtu 9000 state UP
          inet 192.0.2.5/24 scope global eth3
    expect: info
  - name: its use is not shown
    input: "link mlx5_0/1 state DOWN physical_state POLLING\n"
    expect: warning
  - name: IPoIB is down
    input: "mlx5_0 port 1 ==> ib0 (Down)\n"
    expect: quiet

id: nfs-not-rdma
title: NFS is not mounted over RDMA
severity: error
hop: transport
depth: 4
explains: [no-direct-route]
for_each: { path: paths }
applies:
  - path.storage == 'nfs'
when:
  - path.mount.transport != 'rdma'
cases:
  - when: [not path.mount.is_intent, path.stack.nfs.asked_for_rdma, path.stack.nfs.session_peers]
    message: >-
      {{ path.name }} asked for RDMA and is mounted over TCP, so GDS cannot be used on it. The kernel put it on
      the NFSv4 session that {{ path.stack.nfs.session_peers | listed }} already had with that server.
  - when: [not path.mount.is_intent]
    message: "{{ path.name }} is mounted over {{ path.mount.transport | upper }}, so GDS cannot be used on it."
  - severity: warning
    confidence: medium
    message: The volume behind {{ path.name }} asks for {{ path.mount.transport | upper }}, over which GDS cannot be used.
why: >-
  Only NFS over RDMA can place data in GPU memory. `NFS : Supported` in gdscheck is about the
  driver, and not about this mount.
who: "{{ 'Cluster admin' if scope.is_container and scope.container.runtime == 'kubernetes' else 'Node admin' }}"
fix: >-
  {% if scope.is_container and scope.container.runtime == 'kubernetes' %}Add `proto=rdma` and `port=20049` to the `mountOptions` of the
  PersistentVolume, and restart its pods. A change to the StorageClass does not reach existing volumes.
  {% else %}Mount it with `proto=rdma,port=20049`, and change /etc/fstab to match.{% endif %}
  {% if path.stack.nfs.session_peers %}Remounting it alone changes nothing while {{ path.stack.nfs.session_peers | listed }} has
  a TCP session with that server. Unmount them all and mount this one first, after which all use RDMA, or mount it with `vers=3`.{% endif %}
  The server has to offer NFS over RDMA on that address.
run: |
  {% if not scope.is_container %}
  sudo umount {{ path.target | sh }}{% for peer in path.stack.nfs.session_peers %} {{ peer | sh }}{% endfor %}

  sudo mount -t nfs -o vers={{ (shown(path.mount.version) or '3') | sh }},proto=rdma,port=20049 {{ path.mount.source | sh }} {{ path.target | sh }}
  {% for peer in path.stack.nfs.session_peers %}
  sudo mount {{ peer | sh }}
  {% endfor %}
  {% endif %}
caution: Unmounting interrupts whatever uses it. Mounting with the old options undoes the change.
check: The mount's options show `proto=rdma`. `mountproto=tcp` beside it is normal.
tests:
  - name: the target is on TCP
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=tcp,addr=192.0.2.9)
      NFS : Supported
    expect: error
  - name: home directories beside an RDMA mount are a note
    input: |
      nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)
      home:/u on /home type nfs4 (rw,vers=4.2,proto=tcp,addr=192.0.2.3)
      NFS : Supported
    expect: info
    verdict: ready
  - name: mountproto is not the transport
    input: "nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)\n"
    expect: quiet
  - name: it joined the TCP session of the home directories
    input: |
      nas:/u on /home type nfs4 (rw,vers=4.1,hard,proto=tcp,addr=192.0.2.9)
      nas:/sets on /data type nfs4 (rw,vers=4.1,hard,proto=tcp,port=20049,addr=192.0.2.9)
      /dev/nvme0n1 on /scratch type xfs (rw,noatime)
      NVMe : Supported
      NFS : Supported
    expect: error
    says: session that /home already had
  - name: a remount would join it
    input: |
      nas:/u on /home type nfs4 (rw,vers=4.2,hard,proto=tcp,addr=192.0.2.9)
      nas:/sets on /data type nfs4 (rw,vers=4.2,hard,proto=tcp,addr=192.0.2.9)
    expect: error
    says: Remounting it alone changes nothing

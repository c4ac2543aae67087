id: host-network-not-needed
title: hostNetwork and IPC_LOCK are not needed
severity: expected
applies:
  - scope.is_container and scope.container.runtime == 'kubernetes'
  - "'weka' not in scope.storages and 'gpfs' not in scope.storages"
when:
  - "'nfs' in scope.storages or 'lustre' in scope.storages or 'beegfs' in scope.storages"
  - not scope.container.host_network or not scope.container.ipc_lock
message: The pod lacks hostNetwork or `IPC_LOCK`, and needs neither. The node's kernel owns the mount and does the RDMA.
why: A kernel mount is only bound into the pod, which never touches the storage network itself.
tests:
  - name: a plain pod on NFS
    files:
      pod.yaml: |
        kind: Pod
        metadata: {name: train-0}
        spec:
          containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
      mounts.txt: "nas:/sets on /data type nfs (rw,vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.9)\n"
    expect: expected
  - name: WEKA does RDMA from inside the pod
    files:
      pod.yaml: |
        kind: Pod
        metadata: {name: train-0}
        spec:
          containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
      mounts.txt: "fs1 on /weka type wekafs (rw,writecache)\n"
    expect: quiet

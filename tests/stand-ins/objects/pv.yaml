apiVersion: v1
kind: PersistentVolume
metadata:
  name: shards-pv
spec:
  csi:
    driver: nfs.csi.k8s.io
    volumeAttributes:
      login: HUSH-attribute
  mountOptions:
  - proto=rdma
  - password=HUSH-option

apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shards
  namespace: vision
spec:
  volumeName: shards-pv

# Synthetic.
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata:
  labels:
    app.kubernetes.io/version: v25.3.0
  name: gpu-cluster-policy
spec:
  cdi:
    enabled: false
  driver:
    enabled: true
  gds:
    enabled: true

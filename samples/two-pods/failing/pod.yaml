# Synthetic.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    openshift.io/scc: runai-user-job
  name: asr-train-0
  namespace: runai-speech
  uid: b93e6f10-2c4d-4e7a-8f55-91d3c7b0e2f4
spec:
  containers:
  - name: main
    image: registry.example.net/speech/asr:4.2
    env:
    - name: NVIDIA_GDS
      value: enabled
    - name: TRACKER_TOKEN
      value: synthetic-secret-4c1d
    resources:
      limits:
        nvidia.com/gpu: "1"
    securityContext:
      runAsUser: 1000650000
    volumeMounts:
    - mountPath: /corpus
      name: corpus
  schedulerName: runai-scheduler
  nodeName: ash-01.example.net
  volumes:
  - name: corpus
    persistentVolumeClaim:
      claimName: corpus
status:
  containerStatuses:
  - containerID: cri-o://b93e6f102c4d4e7a8f5591d3c7b0e2f4b93e6f102c4d4e7a8f5591d3c7b0e2f4
    name: main
    ready: true
  phase: Running

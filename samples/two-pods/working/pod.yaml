# Synthetic.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    openshift.io/scc: privileged
  name: scratch
  namespace: runai-speech
  uid: 5d1c0a52-77e3-4c09-9b1e-0c6f2a8e41aa
spec:
  containers:
  - name: main
    image: registry.example.net/speech/asr:4.2
    env:
    - name: LANG
      value: C.UTF-8
    resources:
      limits:
        nvidia.com/gpu: "1"
    securityContext:
      privileged: true
    volumeMounts:
    - mountPath: /corpus
      name: corpus
  hostNetwork: true
  nodeName: ash-01.example.net
  volumes:
  - name: corpus
    persistentVolumeClaim:
      claimName: corpus
status:
  containerStatuses:
  - containerID: cri-o://5d1c0a5277e34c099b1e0c6f2a8e41aa5d1c0a5277e34c099b1e0c6f2a8e41aa
    name: main
    ready: true
  phase: Running

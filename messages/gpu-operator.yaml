emitter: GPU Operator
read: >-
  NVIDIA/gpu-operator, parts of cmd/nvidia-validator/main.go and of its controllers; NVIDIA/gpu-driver-container
  at 06a208c, the ubuntu24.04 and rhel9 scripts. Pod rows and events were not read at source.
from: console
messages:
  - text: [is not supported along with pre-compiled NVIDIA drivers]
    regex: 'nvidia-fs'
    class: failure
    rule: gpu-operator-not-ready
    severity: error
    when: ["not shown(scope.driver.loaded)"]
    means: >-
      The GPU Operator refuses to combine nvidia-fs with precompiled drivers, so it does not roll the driver
      out.
    next: >-
      Set `usePrecompiled` to false, with a driver version that is built on the node, or turn GDS off again.
      Either restarts the driver pods, and with them every GPU workload.
    example: "level=error msg=\"GPUDirect Storage driver (nvidia-fs) is not supported along with pre-compiled NVIDIA drivers\""
  - text: [is only supported with NVIDIA OpenRM drivers]
    class: failure
    rule: gpu-operator-not-ready
    severity: error
    when: ["not shown(scope.driver.loaded)"]
    means: >-
      The GPU Operator refuses this nvidia-fs without the open kernel modules, so it does not roll the driver
      out.
    next: >-
      Set `kernelModuleType: open` from release 25.3, whatever the message says, or `useOpenKernelModules: true`
      before it. That restarts the driver pods, and with them every GPU workload.
    example: "level=error msg=\"GPUDirect Storage driver '2.20.5' is only supported with NVIDIA OpenRM drivers.\""
  - text: [failed container nvidia-fs-ctr]
    class: failure
    rule: nvidia-fs-sidecar-failing
    means: The driver pod's nvidia-fs-ctr container, which loads nvidia-fs, keeps failing.
    example: "Warning  BackOff  1m  kubelet  Back-off restarting failed container nvidia-fs-ctr in pod nvidia-driver-daemonset-q4m8z"
  - text: [Failed to pull image, Back-off pulling image]
    regex: 'image \S*/nvidia-fs[:@]'
    driver: nvidia
    class: failure
    rule: nvidia-fs-sidecar-failing
    means: The image of the nvidia-fs-ctr container cannot be pulled.
    next: >-
      Check `gds.repository` and `gds.version`. The operator appends the node's OS to the version, and an image
      with that tag has to exist.
    example: "Warning  Failed  1m  kubelet  Failed to pull image \"nvcr.io/nvidia/cloud-native/nvidia-fs:2.20.5-rhel9.4\": not found"
  - text: [nvidia-fs driver is not ready, error validating nvidia-fs driver installation]
    class: failure
    rule: nvidia-fs-sidecar-failing
    means: >-
      The GPU Operator's validator found no nvidia_fs module, which the driver pod's nvidia-fs-ctr container
      should have loaded.
    example: "level=error msg=\"error validating nvidia-fs driver installation: exit status 1\""
  - text: [Failed to find NVIDIA driver source]
    class: failure
    rule: nvidia-fs-sidecar-failing
    means: The driver toolkit cannot build nvidia-fs, because the GPU driver's source is not where it looks.
    next: Read the logs of nvidia-driver-ctr and openshift-driver-toolkit-ctr, for why the GPU driver was not built.
    example: "Failed to find NVIDIA driver source, exiting."
  - text:
      [failed to load nvidia-peermem module, nvidia-peermem driver is not ready,
       error validating nvidia-peermem driver installation, failed container nvidia-peermem-ctr]
    class: failure
    rule: gpu-operator-not-ready
    means: >-
      The driver pod could not load nvidia_peermem. GDS needs that module only for WEKA and Storage Scale, but
      the validator waits for it.
    next: >-
      Read the kernel's log. After a change of the RDMA stack, delete the node's driver pod so that the module
      is rebuilt. That stops the node's GPU workloads.
    example: "level=info msg=\"nvidia-peermem driver is not ready\""
  - text:
      [gdrcopy driver is not ready, error validating gdrcopy driver installation,
       failed container nvidia-gdrcopy-ctr]
    class: failure
    rule: gpu-operator-not-ready
    means: The driver pod could not load GDRCopy. GDS does not use it, but the validator waits for it.
    example: "level=info msg=\"gdrcopy driver is not ready\""
  - text:
      [Could not resolve Linux kernel version, Could not locate Linux kernel version string,
       Failed to update package cache, failed to reach RHEL package repositories,
       failed to update the dnf metadata cache, RHEL entitlement may be improperly deployed]
    class: failure
    rule: gpu-operator-not-ready
    effect: doubts
    when: ["not shown(scope.driver.loaded)"]
    means: A driver container cannot get the packages for the node's kernel, so it builds no modules.
    next: >-
      Check that the container reaches the package repositories, and that they still hold headers for the
      running kernel. An air-gapped cluster needs `repoConfig`.
    example: "Could not resolve Linux kernel version"
  - text: [Could not unload NVIDIA driver kernel modules, An instance of the NVIDIA driver is already running]
    class: failure
    rule: gpu-operator-not-ready
    means: The driver container cannot replace the GPU driver, because the old one is still in use.
    next: >-
      Find what holds the modules: a GPU workload, nvidia_fs, nvidia_peermem or a driver installed on the host.
      Drain the node before stopping it.
    run: lsmod | grep nvidia
    example: "Could not unload NVIDIA driver kernel modules, driver is in use"
  - text:
      ["FATAL: no NVIDIA driver generated", Failed to update the NVIDIA driver, failed container nvidia-driver-ctr,
       error validating driver installation]
    class: failure
    rule: gpu-operator-not-ready
    effect: doubts
    when: ["not shown(scope.driver.loaded)"]
    means: The GPU driver container failed, and nvidia-fs waits for it.
    example: "FATAL: no NVIDIA driver generated ..."
  - text:
      [error validating toolkit installation, error validating cuda workload, error validating plugin installation,
       error validating MOFED driver installation]
    regex: 'validating (?P<step>\w+)'
    class: failure
    rule: gpu-operator-not-ready
    means: The GPU Operator's validator failed at its {step} step.
    example: "level=error msg=\"error validating toolkit installation: exit status 1\""
  - text: [nvidia-driver-daemonset-, nvidia-gpu-driver-]
    regex: '(?P<pod>nvidia-(?:driver-daemonset|gpu-driver)-\S+)\s+\d+/\d+\s+(?P<status>(?:Init:)?(?:CrashLoopBackOff|Error|ImagePullBackOff|ErrImagePull|RunContainerError|CreateContainer\w*Error|OOMKilled))\s'
    class: failure
    rule: gpu-operator-not-ready
    means: >-
      The driver pod {pod} is in {status}. The row does not show whether the GPU driver, nvidia-fs or another of
      its containers fails.
    example: "nvidia-driver-daemonset-q4m8z   1/3   ImagePullBackOff   0   9m"
  - text:
      [nvidia-operator-validator-, nvidia-container-toolkit-daemonset-, nvidia-device-plugin-daemonset-,
       nvidia-cuda-validator-]
    regex: '(?P<pod>nvidia-\S+)\s+\d+/\d+\s+(?P<status>(?:Init:)?(?:CrashLoopBackOff|Error|ImagePullBackOff|ErrImagePull|RunContainerError|CreateContainer\w*Error|OOMKilled))\s'
    class: failure
    rule: gpu-operator-not-ready
    means: The GPU Operator's pod {pod} is in {status}.
    example: "nvidia-operator-validator-7hx2c   0/1   Init:CrashLoopBackOff   5 (1m ago)   9m"
  - text: [nvidia-operator-validator-, nvidia-driver-daemonset-]
    regex: '(?P<pod>nvidia-\S+)\s+0/\d+\s+Init:\d/\d\s+\d+(?: \([^)]*\))?\s+(?P<age>(?:[2-9]\d|\d{3})m|\d+[hd]\w*)\b'
    class: failure
    rule: gpu-operator-not-ready
    means: The GPU Operator's pod {pod} is still waiting to start after {age}.
    example: "nvidia-operator-validator-7hx2c   0/1   Init:0/4   0   47m"
  - text: [Waiting for nvidia-driver to be installed]
    class: harmless
    means: nvidia-fs-ctr prints this at every start, until the GPU driver is loaded.
    example: "Waiting for nvidia-driver to be installed..."
  - text: [NVIDIA-FS drivers generated]
    class: harmless
    means: The driver toolkit has built nvidia-fs.
    example: "NVIDIA-FS drivers generated, inform nvidia-fs-driver-ctr container about it and sleep forever."

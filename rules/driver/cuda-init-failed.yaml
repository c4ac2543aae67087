id: cuda-init-failed
title: CUDA did not start
severity: error
depth: 7
explains: [compat-mode-active, nvidia-fs-not-loaded]
messages:
  init:
    from: console
    text: ["cuInit Failed", "Cuda version not Supported", "Failed to get cuda version", "cuda driver api call failed cuInit", "cuda runtime api call failed cudaGetDeviceCount", "loading shared libraries: libcuda.so"]
    regex: '(?P<code>CUDA_ERROR_\w+|libcuda)|(?:Supported|version|cuInit\(0\)|Count|unknown cuda error|Failed\W*$)'
when:
  - log.init
cases:
  - when: [shown(scope.gdscheck.module_usable), "shown(scope.platform.gpus) and scope.platform.gpus[0].bar_mib is not none"]
    severity: warning
    effect: doubts
    message: One process could not start CUDA, yet gdscheck did. Either that run is the older, or it ran where no GPU is visible.
  - message: >-
      The process could not start CUDA, so cuFile never reached the storage.
      {% if log.init[0].code == 'CUDA_ERROR_SYSTEM_NOT_READY' %}That code means that Fabric Manager is not running, or does not match the driver.
      {% elif log.init[0].code == 'libcuda' %}It cannot find the driver's library, libcuda.so.1.
      {% else %}It sees no GPU or no driver.{% endif %}
why: Storage and nvidia-fs play no part in this, even where the error goes on to name the NVFS driver.
who: Node admin
fix: >-
  Make `nvidia-smi` work in the place where the process runs. Check the driver, the job's or the
  container's GPU request, `CUDA_VISIBLE_DEVICES` and, on NVSwitch systems, Fabric Manager.
run: "{{ 'nvidia-smi' | via(scope.exec) }}"
check: "`gdscheck -p` lists the GPUs."
tests:
  - name: no device
    input: " cuInit Failed, error CUDA_ERROR_NO_DEVICE\n cuFile initialization failed\n"
    expect: error
  - name: a bad configuration also fails initialisation
    input: " cuFile configuration load error\n cuFile initialization failed\n"
    expect: quiet

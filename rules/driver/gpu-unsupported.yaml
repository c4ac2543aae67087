id: gpu-unsupported
title: The GPU cannot do GDS
severity: error
depth: 8
explains: [compat-mode-active, gpu-pin-failed, direct-io-failed, nvidia-fs-not-loaded, nvme-hooks-missing, p2pdma-unavailable]
messages:
  refused: { from: console, text: [Platform does not have any supported GPU, not supported on current GPU, CU_FILE_DEVICE_NOT_SUPPORTED] }
  model: { from: cufile, text: [Model Not Supported, does not have supported architecture], regex: 'GPU (?:index )?\d+ (?P<model>.*?)(?:: Model| does not)' }
applies:
  - not (paths | map(attribute='proof') | map('shown') | select | list)
  - not (shown(scope.platform.gpus) or []) | map(attribute='supported') | map('shown') | select | list or shown(scope.platform.only_geforce)
cases:
  - when: [log.model]
    message: cuFile does not support the {{ log.model[0].model }}.
  - when: [log.refused]
    message: cuFile found no GPU that it supports.
  - when: [shown(scope.platform.only_geforce), not shown(scope.gdscheck.any_route)]
    confidence: medium
    message: The {{ scope.platform.gpus[0].model }} is a GeForce card, on which cuFile has only the route through the CPU.
  - when: [shown(scope.platform.only_geforce)]
    severity: warning
    effect: doubts
    confidence: medium
    message: The {{ scope.platform.gpus[0].model }} is a GeForce card. Its driver is likely to refuse to pin GPU memory, whatever gdscheck says.
why: >-
  GDS needs a data-centre or workstation GPU of compute capability 6 or more. Release 1.15 also
  dropped Pascal and Volta.
who: Hardware owner
fix: Use a supported GPU. No setting changes this. With fallback allowed, cuFile still works on a GeForce, through the CPU.
check: "`gdscheck -p` prints `supports GDS` for the GPU, and a gdsio test completes."
tests:
  - name: the model is refused
    input: "03-02-2026 09:00:00:5 [pid=71 tid=71] WARN  cufio-plat:429 GPU index 0 NVIDIA GeForce RTX 4070: Model Not Supported\n"
    expect: error
  - name: a GeForce with no route
    input: |
      NVMe : Unsupported
      GPU index 0 NVIDIA GeForce RTX 4090 bar:1 bar size (MiB):256 supports GDS
    expect: error
  - name: a display card beside a supported one
    input: |
      GPU index 0 NVIDIA GeForce GT 1030: Model Not Supported
      GPU index 1 NVIDIA A30 bar:1 bar size (MiB):32768 supports GDS
    expect: quiet

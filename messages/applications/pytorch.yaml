emitter: PyTorch
read: >-
  pytorch/pytorch, torch/cuda/gds.py at commit 0334c3c6ce and GdsFile.cpp at 007eb528f0, whose failed
  calls are in cufile-calls.yaml
from: console
application: true
messages:
  - text: [torch._C._gds_, GdsFile is not supported on this platform]
    regex: 'is not supported on this platform'
    class: failure
    rule: cufile-unavailable
    means: This PyTorch was built without cuFile, so `torch.cuda.gds` does not work.
    next: Install a CUDA build of PyTorch for Linux that has `USE_CUFILE` on.
    example: "RuntimeError: torch._C._gds_register_handle is not supported on this platform"

  - text:
      - Cannot register a handle that is already registered
      - Cannot deregister a handle that is not registered
      - a file that is not registered.
    regex: 'AssertionError: Cannot (?:\w*register a handle|load data|save data)'
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: The program used a `GdsFile` that was not registered, or registered it twice.
    next: A `GdsFile` registers itself when it is made. Use it only until `deregister_handle` is called.
    example: "AssertionError: Cannot load data from a file that is not registered."

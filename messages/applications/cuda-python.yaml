emitter: cuda-python
read: >-
  excerpts of cufile.pyx from NVIDIA/cuda-python, whose release was not established. Its exception gives
  a cuFile error code and no call, so the code explains it
from: console
application: true
messages:
  - text: ["No module named 'cuda.bindings.cufile'"]
    class: failure
    rule: cufile-unavailable
    means: This cuda-bindings has no cuFile module. It is too old, or is not the build for Linux.
    next: Install a current cuda-bindings for Linux.
    example: "ModuleNotFoundError: No module named 'cuda.bindings.cufile'"

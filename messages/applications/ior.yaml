emitter: IOR
read: hpc/ior at commit 5fcf0ba, src/
from: console
application: true
messages:
  - text: [GPUDirect support is not compiled]
    class: failure
    rule: cufile-unavailable
    means: This IOR was built without cuFile.
    next: Configure it with `--with-cuda` and `--with-gpuDirect`, and build it again.
    example: "ERROR: GPUDirect support is not compiled, (aiori-POSIX.c:233)"

  - text: [GPUDirect required direct I/O to be used]
    class: failure
    rule: cufile-unavailable
    means: IOR stopped, because `--gpuDirect` was given without O_DIRECT.
    next: Add `--posix.odirect`.
    example: "ERROR: GPUDirect required direct I/O to be used!, (aiori-POSIX.c:229)"

  - text: [GPUDirect requires a non-CPU memory type]
    class: failure
    rule: cufile-unavailable
    means: IOR stopped, because `--gpuDirect` was given with buffers in host memory.
    next: Add `-O allocateBufferOnGPU=3`.
    example: "ERROR: GPUDirect requires a non-CPU memory type"

  - text: ["WARNING: Could not register handle "]
    class: failure
    rule: file-registration-failed
    stage: file
    means: >-
      cuFile refused IOR's test file. IOR only warns, and its transfers then fail. A number after
      `Unknown error` is a cuFile error code.
    example: "WARNING: Could not register handle Unknown error 5027"

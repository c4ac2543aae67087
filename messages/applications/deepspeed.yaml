emitter: DeepSpeed
read: >-
  deepspeedai/DeepSpeed, csrc/gds/py_lib at commit 2610260133 and op_builder/gds.py at 2bc77767ad;
  excerpts of aio_config.py, op_builder/builder.py and setup.py
from: console
application: true
messages:
  - text: ["failed with cuFile error: ", "failed with posix error: "]
    regex: '(?P<direction>read|write) failed with .* filename = (?P<file>\S+)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A DeepSpeed {direction} of {file} through cuFile failed, and the process ended.
    example: "write failed with posix error: No space left on device return code = -1 filename = /mnt/swap/0_param.tensor.swp num bytes = 1048576 offset = 0"

  - text: ["BASE PTR ERROR :"]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: DeepSpeed was given a GPU tensor that lies in no buffer that it registered with cuFile.
    next: >-
      Allocate the tensor with `new_pinned_device_tensor`, or pin it with `pin_device_tensor`, before
      the transfer.
    example: "BASE PTR ERROR :0 BUF PTR 0x7f2a00000000"

  - text: ["Can't open local cufile"]
    class: failure
    rule: cufile-unavailable
    means: DeepSpeed could not write local_cufile.json, which it does before it starts cuFile.
    next: Run the job from a directory that it can write to.
    example: "Can't open local cufile"

  - text: [Unable to JIT load the gds op, Unable to pre-compile gds]
    class: failure
    rule: cufile-unavailable
    means: DeepSpeed could not build its GDS operator.
    next: >-
      Install the development packages of libcufile and libaio, and set `CUDA_HOME`. `ds_report` then
      shows `gds` as compatible.
    example: "RuntimeError: Unable to JIT load the gds op due to it not being compatible due to hardware/software issue."

  - text: [GDS currently only supported for CUDA]
    class: failure
    rule: cufile-unavailable
    means: >-
      `aio.use_gds` is set, and DeepSpeed found no CUDA accelerator.
    next: Run the job where it sees an NVIDIA GPU, with a CUDA build of PyTorch and `DS_ACCELERATOR` unset.
    run: nvidia-smi -L
    example: "AssertionError: GDS currently only supported for CUDA accelerator"

  - text: [if trying to pre-compile GDS]
    class: harmless
    means: DeepSpeed checks each optional operator when it is installed. This says nothing of a job.
    example: " [WARNING]  Please install torch if trying to pre-compile GDS"

emitter: vLLM
read: vLLM 0.35.0, model_loader/weight_utils.py and v1/kv_offload/fs/gds/
from: console
application: true
messages:
  - text: ["GDS not enabled, setting"]
    class: bypass
    rule: application-bypasses-cufile
    means: vLLM's weight loader met a GDS error, hid it, and loaded the model through the CPU.
    next: >-
      No setting forbids this: `--load-format fastsafetensors` uses cuFile whenever it works and there
      is one rank. Check a weight file from inside the container, and read cufile.log for the error.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "WARNING 03-02 09:00:00 [weight_utils.py:801] GDS not enabled, setting `nogds=True`."

  - text: [GDS direct-path probe failed]
    regex: 'root_dir=''(?P<file>[^'']+)'''
    class: failure
    rule: direct-io-failed
    stage: io
    means: vLLM's test transfer under {file} failed with fallback off, so KV offload did not start.
    next: >-
      Put `root_dir` on a mount that has a direct route, and check a file there from inside the
      container.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "RuntimeError: GDS direct-path probe failed under root_dir='/mnt/kv' with compat mode disabled: cuFileWrite short write: 0/4096."

  - text: [Ensure nvidia-cufile is installed]
    class: failure
    rule: cufile-unavailable
    means: vLLM could not find libcufile for its KV offload.
    next: Install libcufile 1.14 or later in the image, and put its directory on `LD_LIBRARY_PATH`.
    run: "ldconfig -p | grep libcufile"
    example: "OSError: Cannot find libcufile.so. Ensure nvidia-cufile is installed and the library is on LD_LIBRARY_PATH."

  - text: [libcufile does not export]
    regex: 'export (?P<call>\w+)'
    class: failure
    rule: cufile-unavailable
    means: The libcufile that vLLM loaded lacks `{call}`, so it is too old for vLLM's KV offload.
    next: Install the release that the line asks for, ahead of any older copy on `LD_LIBRARY_PATH`.
    run: "ldconfig -p | grep libcufile"
    example: "RuntimeError: libcufile does not export cuFileSetParameterBool; nvidia-cufile >= 1.14 is required."

  - text: [GDS offloading requires an NVIDIA CUDA GPU]
    class: failure
    rule: cufile-unavailable
    means: vLLM does not run on an NVIDIA GPU here, so its KV offload cannot use cuFile.
    next: Run a CUDA build of vLLM, and give its container a GPU.
    example: "RuntimeError: GDS offloading requires an NVIDIA CUDA GPU."

  - text: ["GDS: direct path verified"]
    class: notice
    means: vLLM wrote and read one block with fallback off. The line does not name the directory.
    example: "INFO 03-02 09:00:00 [worker.py:140] GDS: direct path verified (compat disabled)"

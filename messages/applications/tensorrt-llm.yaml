emitter: TensorRT-LLM
read: >-
  NVIDIA/TensorRT-LLM, tllmStreamReaders.cpp at commit 2a9abd9536 and kvCacheTransferManager.cpp at
  03d4aac90b; excerpts of tllmRuntime.cpp and nixl_utils/transferAgent.cpp
from: console
application: true
messages:
  - text: [NIXL GDS register files failed, NIXL GDS register memory failed]
    regex: 'register (?P<what>files|memory)'
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: >-
      TensorRT-LLM could not register the {what} of a KV transfer with cuFile, and copied through the
      CPU. It says so only at DEBUG.
    next: >-
      No setting forbids this. Keep `transfer_mode` at GDS, put the request's `directory` on the GDS
      mount, and read cufile.log for the refusal.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "[TensorRT-LLM][DEBUG] NIXL GDS register files failed, using POSIX fallback"

  - text: ["Forcing POSIX fallback for file: "]
    regex: 'for file: (?P<file>\S+)'
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: The request asks TensorRT-LLM to offload its KV cache with POSIX I/O.
    next: Change `transfer_mode` in the request's retention configuration from POSIX_DEBUG_FALLBACK to GDS.
    example: "[TensorRT-LLM][INFO] Forcing POSIX fallback for file: /mnt/kv/block_3_pool_0.bin"

  - text: [".bin (POSIX fallback)", ing (POSIX fallback)]
    regex: 'block_\d+_pool_\d+\.bin'
    class: bypass
    rule: application-bypasses-cufile
    stage: io
    means: TensorRT-LLM moved a KV block between the GPU and a file through the CPU.
    next: >-
      Set `transfer_mode` to GDS in the request's retention configuration, with its `directory` on the
      GDS mount.
    example: "[TensorRT-LLM][DEBUG] Wrote 65536 bytes to /mnt/kv/block_3_pool_0.bin (POSIX fallback)"

  - text: [Failed to dlopen libcufile.so, Failed to dlsym libcufile.so]
    regex: '\[TensorRT-LLM\]'
    class: failure
    rule: cufile-unavailable
    means: >-
      TensorRT-LLM could not load `libcufile.so` to read its engine. It needs that exact name, and has
      no fallback.
    next: >-
      Install the development package of libcufile, or link `libcufile.so` to `libcufile.so.0` on the
      library path.
    run: "ldconfig -p | grep libcufile"
    example: "[TensorRT-LLM][INFO] Failed to dlopen libcufile.so"

  - text: [Failed to open engine file]
    regex: '\[TensorRT-LLM\]\[INFO\](?:\[\d+\])? Failed to open engine file\s*$'
    class: failure
    rule: file-registration-failed
    stage: file
    means: >-
      TensorRT-LLM could not open its engine for cuFile. It opens the file for writing and with
      O_DIRECT, so a read-only volume fails.
    next: Mount the engine read-write on the GDS mount, or turn `use_gpu_direct_storage` off.
    example: "[TensorRT-LLM][INFO] Failed to open engine file"

  - text: [Failed to cuFileHandleRegister]
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused TensorRT-LLM's engine file. There is no fallback, so the engine does not load.
    example: "[TensorRT-LLM][INFO] Failed to cuFileHandleRegister"

  - text: [GDS is used to load the engine, GDS driver initialization time]
    class: notice
    means: >-
      TensorRT-LLM is about to read its engine through cuFile. It logs this even when cuFile then fails.
    example: "[TensorRT-LLM][INFO] GDS driver initialization time 5012 ms"

emitter: SGLang
read: SGLang 1.0.1, srt/mem_cache/storage/nixl/nixl_utils.py and srt/model_loader/loader.py
from: console
application: true
messages:
  - text: ["create_backend: backend_name POSIX", "Created NIXL backend: POSIX"]
    class: bypass
    rule: application-bypasses-cufile
    severity: warning
    effect: doubts
    means: >-
      SGLang's storage cache uses NIXL's POSIX backend, and does not call cuFile. This cache keeps its
      data in host memory, so no plugin moves it straight to the GPU.
    next: >-
      There is no GDS fault to look for. `SGLANG_HICACHE_NIXL_BACKEND_PLUGIN=GDS_MT` makes this cache
      call cuFile, still with host buffers. Only the weights can go direct, with `--load-format
      fastsafetensors`.
    example: "[2026-03-02 09:00:00 TP0] Created NIXL backend: POSIX with memory type: FILE"

  - text: ["create_backend: backend_name GDS", "Created NIXL backend: GDS"]
    class: notice
    means: >-
      SGLang's storage cache calls cuFile. This cache keeps its data in host memory, so no plugin moves
      it straight to the GPU.
    example: "[2026-03-02 09:00:00 TP0] Created NIXL backend: GDS_MT with memory type: FILE"

  - text: [Backend GDS not available in plugins, Backend GDS_MT not available in plugins, backend_name GDS]
    regex: 'not available in plugins|Failed to create NIXL backend'
    class: failure
    rule: cufile-unavailable
    means: SGLang could not create the GDS backend that its storage cache was told to use.
    next: >-
      Install a NIXL build that has the GDS plugins, with libcufile on the library path, and check
      `NIXL_PLUGIN_DIR`. With `NIXL_LOG_LEVEL=INFO`, NIXL says why a plugin did not load.
    example: "[2026-03-02 09:00:00 TP0] Backend GDS not available in plugins: ['POSIX', 'UCX']"

  - text: ["NixlFileManager: disabling O_DIRECT", "use_direct_io is True, but O_DIRECT is not available"]
    class: fallback
    rule: o-direct-off
    stage: file
    means: SGLang's storage cache could not use O_DIRECT, and reads and writes through the page cache.
    next: Point `SGLANG_HICACHE_NIXL_BACKEND_STORAGE_DIR` at a file system that accepts O_DIRECT.
    example: "[2026-03-02 09:00:00 TP0] NixlFileManager: disabling O_DIRECT and falling back to buffered tier-3 I/O: Invalid argument"

  - text: [enable_gds in --model-loader-extra-config must be]
    class: failure
    rule: cufile-unavailable
    means: SGLang stopped, because `enable_gds` is not a JSON boolean.
    next: >-
      Write `true` without quotes, or leave the key out: it is true by default.
    example: "ValueError: enable_gds in --model-loader-extra-config must be a boolean"

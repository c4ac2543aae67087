emitter: FlexKV
read: >-
  taco-project/FlexKV at commit 34ab141, csrc/gds, flexkv/transfer, flexkv/common/config.py and setup.py
from: console
application: true
messages:
  - text: ["ENABLE_GDS = false: Skipping GDS code", "[BENCH] GDS not compiled", "(GDS not compiled)"]
    class: bypass
    rule: application-bypasses-cufile
    means: FlexKV was built without GDS, so it cannot call cuFile.
    next: Build it with `FLEXKV_ENABLE_GDS=1`, and set the same variable when it runs.
    example: "ENABLE_GDS = false: Skipping GDS code"

  - text: [Failed to initialize GDS Manager, GDS Manager not ready]
    class: failure
    rule: cufile-unavailable
    means: FlexKV's GDS manager did not start, usually because the cuFile driver would not open.
    example: "RuntimeError: Failed to initialize GDS Manager in worker 0: Failed to create shared CUDA stream"

  - text:
      - enable_gds must be True if
      - must be True if enable_gds is True
      - enable_kv_sharing and enable_gds cannot
      - enable_nixl requires enable_gds
    class: failure
    rule: cufile-unavailable
    means: FlexKV stopped, because its GDS setting conflicts with another.
    next: GDS needs `enable_gds` with `ssd_cache_gb` above 0, and KV sharing off.
    example: "ValueError: enable_ssd must be True if enable_gds is True"

  - text: ["Failed to register file with cuFile: "]
    regex: 'cuFile: (?P<file>\S+)'
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused FlexKV's cache file {file}.
    next: >-
      Point `FLEXKV_SSD_CACHE_DIR` or `ssd_cache_dir` at the GDS mount, and read cufile.log for the
      reason.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "RuntimeError: Failed to register file with cuFile: /mnt/kv/ssd_cache_0_0.bin"

  - text: ["GDS transfer failed: ", tp_gds_group_transfer failed, NIXL GDS_MT transfer failed]
    regex: '(?i:flexkv).*GDS transfer|group_transfer|GDS_MT'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      FlexKV could not move KV blocks between the GPU and its SSD cache. A cache file that cuFile
      refused at start-up first shows here.
    example: "[FLEXKV] 2026-03-02 09:00:00 ERROR GDS transfer failed: CUDA error"

  - text:
      - GDS path using NixlTransferWorker
      - GDSTransferWorker multi-group initialized
      - swa GDS workers initialized
    class: notice
    means: FlexKV started workers that call cuFile.
    example: "[FLEXKV] 2026-03-02 09:00:00 INFO [transfer_engine] GDS path using NixlTransferWorker (NIXL GDS_MT)"

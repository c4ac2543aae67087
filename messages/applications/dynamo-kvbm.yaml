emitter: Dynamo KVBM
read: the crates dynamo-llm and kvbm-physical 1.6.1, block_manager/
from: console
application: true
messages:
  - text: ["No GDS_MT plugin found; will not create"]
    class: bypass
    rule: application-bypasses-cufile
    means: KVBM found no GDS_MT plugin in NIXL, and goes on without cuFile.
    next: >-
      Install a NIXL build that has the GDS plugins, with libcufile on the library path, and check
      `NIXL_PLUGIN_DIR`. With `NIXL_LOG_LEVEL=INFO`, NIXL says why a plugin did not load.
    example: "2026-03-02T09:00:00.120044Z  WARN dynamo_llm::block_manager::state::resources: No GDS_MT plugin found; will not create GDS_MT backend"

  - text:
      - No GDS_MT plugin found
      - No GDS plugin found
      - Failed to create GDS_MT backend
      - "Failed to create GDS backend: "
    regex: 'plugin found(?:\.|\s*$)|backend: '
    class: failure
    rule: cufile-unavailable
    means: >-
      KVBM could not create a GDS backend in NIXL, so transfers between the disk tier and the GPU cannot
      use cuFile.
    next: >-
      Install a NIXL build that has the GDS plugins, with libcufile on the library path, and check
      `NIXL_PLUGIN_DIR`. With `NIXL_LOG_LEVEL=INFO`, NIXL says why a plugin did not load.
    example: "✗ No GDS_MT plugin found. Operations requiring this backend will fail."

  - text: [O_DIRECT disabled via DYN_KVBM]
    class: fallback
    rule: o-direct-off
    stage: file
    means: KVBM opens its disk cache without O_DIRECT, so cuFile may refuse the file or use POSIX I/O.
    next: >-
      Unset `DYN_KVBM_DISK_DISABLE_O_DIRECT`: any value turns it on, even `false`. Put
      `DYN_KVBM_DISK_CACHE_DIR` on the GDS mount.
    example: "2026-03-02T09:00:00.120044Z  WARN dynamo_llm::block_manager::storage::disk: O_DIRECT disabled via DYN_KVBM_DISK_DISABLE_O_DIRECT. GPU DirectStorage performance may be reduced."

  - text: [DYN_KVBM_DISK_ALLOCATOR_TYPE=open-direct]
    regex: 'Failed to set O_DIRECT'
    class: failure
    rule: file-registration-failed
    stage: file
    means: KVBM could not turn O_DIRECT on for its disk cache, so it did not get as far as cuFile.
    next: >-
      Put `DYN_KVBM_DISK_CACHE_DIR` on the GDS mount. On Storage Scale, also set
      `DYN_KVBM_DISK_ALLOCATOR_TYPE=open-direct`.
    example: "Error: Failed to set O_DIRECT: EINVAL: Invalid argument. Try DYN_KVBM_DISK_ALLOCATOR_TYPE=open-direct or DYN_KVBM_DISK_DISABLE_O_DIRECT=true"

  - text: [already been unlinked. GDS registration will fail]
    class: failure
    rule: file-registration-failed
    stage: file
    means: KVBM deleted its cache file's name before registering the file, and cuFile needs that name.
    next: >-
      Report it to Dynamo: the file has to be registered before it is unlinked.
    example: "Error: Disk storage has already been unlinked. GDS registration will fail."

  - text: ["DiskStorage created: fd="]
    regex: 'file=(?P<file>/[^\s,]+)'
    class: notice
    means: KVBM keeps its disk tier in {file}.
    example: "2026-03-02T09:00:00.120044Z  INFO dynamo_llm::block_manager::storage::disk: DiskStorage created: fd=12, file=/mnt/kv/dynamo-kvbm-disk-cache-a1B2c3, size=1073741824 bytes"

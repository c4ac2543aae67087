emitter: llm-d
read: llm-d/llm-d-kv-cache at commit 7be76e1, kv_connectors/llmd_fs_backend
from: console
application: true
messages:
  - text: ["GdsFileIO: GDS not supported"]
    class: bypass
    rule: application-bypasses-cufile
    means: llm-d could not load libcufile, and stages its KV cache through host memory.
    next: >-
      Install libcufile in the image, and keep `gds_mode: read_write`.
    run: "ldconfig -p | grep libcufile"
    example: "[INFO] GdsFileIO: GDS not supported, using CPU buffer staging"

  - text: ["GdsFileIO: GDS initialization failed", "StorageOffloadEngine: GDS initialization failed"]
    class: bypass
    rule: application-bypasses-cufile
    means: llm-d could not start cuFile, and stages its KV cache through host memory.
    next: >-
      Keep `gds_mode: read_write`, and run gdscheck inside the container to see why cuFile does not
      start.
    run: "/usr/local/cuda/gds/tools/gdscheck -p"
    example: "[WARN] StorageOffloadEngine: GDS initialization failed, falling back to CPU_BUFFER_STAGE for both READ and WRITE"

  - text: [Invalid GDS mode, Unknown GDS mode]
    regex: 'mode ''(?P<mode>[^'']*)'', defaulting'
    class: bypass
    rule: application-bypasses-cufile
    means: llm-d does not know the `gds_mode` `{mode}`, and turned GDS off.
    next: >-
      Set `gds_mode: read_write` in the connector's extra configuration, and put `shared_storage_path`
      on the GDS mount.
    example: "[WARN] Unknown GDS mode 'on', defaulting to 'disabled'."

  - text: ["StorageOffloadEngine: READ=CPU WRITE=CPU"]
    class: bypass
    rule: application-bypasses-cufile
    means: llm-d stages reads and writes of its KV cache through host memory, and does not call cuFile.
    next: >-
      Set `gds_mode: read_write` in the connector's extra configuration, and put `shared_storage_path`
      on the GDS mount.
    example: "[INFO] StorageOffloadEngine: READ=CPU WRITE=CPU"

  - text: [gds_mode=disabled]
    regex: 'StorageOffloading\w*: '
    class: bypass
    rule: application-bypasses-cufile
    means: llm-d runs with `gds_mode` disabled, which is its default, and does not call cuFile.
    next: >-
      Set `gds_mode: read_write` in the connector's extra configuration, and put `shared_storage_path`
      on the GDS mount.
    example: "INFO 03-02 09:00:00 [worker.py:310] StorageOffloadingHandlers: threads_per_gpu=8, num_groups=1, gds_mode=disabled, offloading block_size=256"

  - text: [READ=CPU WRITE=GDS_, GDS_DIRECT WRITE=CPU, GDS_BOUNCE_BUFFER WRITE=CPU]
    class: bypass
    rule: application-bypasses-cufile
    severity: warning
    effect: doubts
    means: llm-d calls cuFile in one direction only, and stages the other through host memory.
    next: >-
      Set `gds_mode: read_write`, unless one direction is what was meant.
    example: "[INFO] StorageOffloadEngine: READ=GDS_DIRECT WRITE=CPU"

  - text: ["StorageOffloadEngine: READ=GDS_", "GdsFileIO: GPUDirect Storage (GDS) enabled"]
    class: notice
    means: llm-d calls cuFile. That does not show which route cuFile takes.
    example: "[INFO] StorageOffloadEngine: READ=GDS_DIRECT WRITE=GDS_DIRECT"

  - text: ["GdsFileIO: cuFileDriverOpen failed"]
    class: failure
    rule: cufile-unavailable
    means: llm-d could not open the cuFile driver. It goes on through host memory.
    example: "[ERROR] GdsFileIO: cuFileDriverOpen failed with error code: 5011"

  - text: ["GdsFileIO: Failed to register buffer", "GdsFileIO: cuFileBufRegister failed"]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    severity: warning
    effect: doubts
    means: >-
      llm-d could not register a KV buffer, and goes on. cuFile stages that buffer's I/O through GPU
      buffers of its own, if it can pin those.
    next: Read cufile.log for the reason, and check that BAR1 has room for the whole KV cache.
    run: "nvidia-smi -q | grep -A3 BAR1"
    example: "[WARN] GdsFileIO: Failed to register buffer 0x7f2a00000000"

  - text: ["GdsFileIO: cuFileHandleRegister failed"]
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused one of llm-d's cache files, and that transfer failed.
    next: Put `shared_storage_path` on the GDS mount, and read cufile.log for the reason.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "[ERROR] GdsFileIO: cuFileHandleRegister failed with error code: 5027"

  - text: ["GdsFileIO: Failed to open"]
    regex: 'file (?P<file>\S+): '
    class: failure
    rule: file-registration-failed
    stage: file
    severity: warning
    effect: doubts
    means: >-
      llm-d could not open {file} for direct I/O, and that transfer failed. Errno 22 means that the file
      system has no O_DIRECT; with 2, the entry may just have been evicted.
    next: Check that `shared_storage_path` is writable and on the GDS mount.
    example: "[ERROR] GdsFileIO: Failed to open file /mnt/kv/ab/12.bin: Invalid argument (errno=22)"

  - text: ["GdsFileIO: cuFileRead failed", "GdsFileIO: cuFileWrite failed", "GdsFileIO: Incomplete "]
    class: failure
    rule: direct-io-failed
    stage: io
    means: llm-d could not move a whole KV block through cuFile.
    example: "[ERROR] GdsFileIO: Incomplete write: 4096 / 65536 bytes at file_offset=0"

  - text: ["GdsFileIO: Failed to create directories", "GdsFileIO: Failed to rename"]
    class: failure
    rule: direct-io-failed
    stage: io
    severity: warning
    effect: doubts
    means: llm-d could not create a directory or give a cache file its name, so that block was not stored.
    next: Check the permissions and free space of `shared_storage_path`.
    example: "[ERROR] GdsFileIO: Failed to create directories: Permission denied"

  - text: ["GdsFileIO: cuFileDriverGetProperties failed"]
    class: harmless
    means: llm-d wanted cuFile's properties only to log them, and goes on.
    example: "[WARN] GdsFileIO: cuFileDriverGetProperties failed with error code: 5022 (non-fatal, continuing)"

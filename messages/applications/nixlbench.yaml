emitter: nixlbench
read: ai-dynamo/nixl at commit 8770b655a, benchmark/nixlbench/src
from: console
application: true
messages:
  - text: ["--backend=[UCX,GDS"]
    regex: '\]\)\s*: POSIX\b'
    class: bypass
    rule: application-bypasses-cufile
    severity: warning
    effect: doubts
    means: This nixlbench run used the POSIX backend, so its figures are not those of GDS.
    next: Run it with `--backend GDS --initiator_seg_type VRAM --storage_enable_direct`.
    example: "Backend (--backend=[UCX,GDS,GDS_MT,POSIX,Mooncake,HF3FS,OBJ,AZURE_BLOB]): POSIX"

  - text: ["--backend=[UCX,GDS"]
    regex: '\]\)\s*: GDS'
    class: notice
    means: This nixlbench run calls cuFile. It measures GDS only with `--initiator_seg_type VRAM`.
    example: "Backend (--backend=[UCX,GDS,GDS_MT,POSIX,Mooncake,HF3FS,OBJ,AZURE_BLOB]): GDS"

  - text: [Failed to create GDS file, Failed to create GDS_MT file]
    regex: 'GDS(?:_MT)? file\s*$'
    class: failure
    rule: file-registration-failed
    stage: file
    means: nixlbench could not create its test file.
    next: Point `--filepath` at a writable directory on the GDS mount.
    example: "Failed to create GDS_MT file"

  - text: ["Unsupported NIXLBench backend: GDS"]
    class: failure
    rule: cufile-unavailable
    means: This build of nixlbench cannot use the GDS backend that was asked for.
    next: Use `--backend GDS`, or a later nixlbench with both GDS plugins.
    example: "Unsupported NIXLBench backend: GDS_MT"

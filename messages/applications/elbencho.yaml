emitter: elbencho
read: breuner/elbencho at commit d085b19, source/
from: console
application: true
messages:
  - text: [but this executable was not built with cuFile, but this executable was built without cuFile]
    class: failure
    rule: cufile-unavailable
    means: This elbencho was built without cuFile.
    next: Build it with `make CUFILE_SUPPORT=1`. `elbencho --version` lists what a build has.
    example: "ERROR: cuFile API requested, but this executable was not built with cuFile support."

  - text:
      - 'cuFile API does not support "IO depth'
      - cuFile API cannot be used with S3
      - "cuFile API requested, but no GPU specified"
    class: failure
    rule: cufile-unavailable
    means: elbencho stopped, because its other options rule out cuFile.
    next: Use `--gds` with `--gpuids`, an I/O depth of 1, and paths on the GDS mount.
    example: "ERROR: cuFile API requested, but no GPU specified."

  - text: [cuFile file handle registration via]
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused elbencho's test file.
    example: "ERROR: cuFile file handle registration via cuFileHandleRegister failed. cuFile Error: driver or file access error"

  - text: [GPU DMA buffer registration via cuFileBufRegister failed]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: elbencho could not register a GPU buffer, and stopped.
    example: "ERROR: GPU DMA buffer registration via cuFileBufRegister failed. GPU ID: 0; cuFile Error: internal error"

  - text: ["NOTE: cuFile API requires direct IO"]
    class: notice
    means: elbencho calls cuFile, and turned `--direct` on by itself.
    example: "NOTE: cuFile API requires direct IO. Enabling \"--direct\"."

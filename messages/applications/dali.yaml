emitter: DALI
read: NVIDIA/DALI, dali/util/std_cufile.cc at commit 003949470a and dynlink_cufile.h at 028e92a331
from: console
application: true
messages:
  - text: ["CUFile import failed: "]
    regex: 'failed: (?P<file>\S+?)\.?(?:\s|$)'
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused {file}, so DALI's GPU reader stopped.
    example: "RuntimeError: CUFile import failed: /data/a.npy. internal error."

  - text: ["CUFile open failed: ", "CUFile stats failed: "]
    regex: 'failed: (?P<file>\S+)'
    class: failure
    rule: file-registration-failed
    stage: file
    means: DALI's GPU reader could not open {file} with O_DIRECT.
    next: >-
      Check the file's permissions and the limit on open files, and that `file_root` is on the GDS
      mount.
    example: "RuntimeError: CUFile open failed: /data/a.npy"

  - text: ["CUFile read failed for file "]
    regex: 'for file (?P<file>\S+)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: DALI's GPU reader could not read {file} through cuFile.
    example: "RuntimeError: CUFile read failed for file /data/a.npy with error (5): Input/output error"

  - text: ["Unknown CUFile error: "]
    regex: 'error: (?P<errno>\d+)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A read by DALI's GPU reader failed with errno {errno}.
    example: "RuntimeError: Unknown CUFile error: 5"

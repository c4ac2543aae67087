emitter: cuCIM
read: rapidsai/cucim at commit 043cf754, cpp/src/filesystem/cufile_driver.cpp
from: console
application: true
messages:
  - text: ["Would work with cuCIM's compatibility mode"]
    regex: 'fd: \d+ \((?P<file>.*?)\), status'
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: cuFile refused {file}, and cuCIM reads it through the CPU.
    next: No setting forbids this. Keep the file on the GDS mount, and read cufile.log for the refusal.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "[Error] cuFileHandleRegister fd: 12 (/data/slide.tif), status: internal error. Would work with cuCIM's compatibility mode."

  - text: ["doesn't support O_DIRECT. Trying to open"]
    regex: 'The file (?P<file>.*?) doesn''t'
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: >-
      {file} cannot be opened with O_DIRECT, so cuCIM reads it through the CPU.
    next: Keep the file on the GDS mount, and open it without the flags `p`, `n` and `m`.
    example: "The file /data/slide.tif doesn't support O_DIRECT. Trying to open the file without O_DIRECT"

  - text: [Failed to read file with cuFileRead()]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A cuCIM read through cuFile failed.
    example: "Failed to read file with cuFileRead()."

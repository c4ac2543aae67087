emitter: fio
read: axboe/fio at commit f5344384 and at 3.42, engines/libcufile.c, engines/gpuaccel.c and ioengines.c
from: console
application: true
messages:
  - text: [engine libcufile not loadable]
    class: failure
    rule: cufile-unavailable
    means: This fio was built without the libcufile engine.
    next: Build fio with `./configure --enable-cuda --enable-libcufile`.
    example: "fio: engine libcufile not loadable"

  - text: [cufile driver_open failed]
    class: failure
    rule: cufile-unavailable
    means: fio could not open the cuFile driver.
    example: "cufile driver_open failed"

  - text: ["cufile register: err="]
    regex: 'err=[1-9]'
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused fio's test file.
    next: >-
      Set `direct=1`, put `directory` or `filename` on the GDS mount, and read cufile.log for the
      reason.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "cufile register: err=5027:file descriptor is not registered"

  - text: ["cufile Read: ", "cufile Write: "]
    regex: ': (?:err=-?[1-9]|unexpected EOF)'
    class: failure
    rule: direct-io-failed
    stage: io
    versions: after 3.42
    means: >-
      A fio read or write through cuFile failed. A positive number is an errno, and a negative one a
      cuFile error code.
    example: "cufile Read: err=5"

  - text: [buflen not 4KB-aligned, gpu_offset not 4KB-aligned]
    class: failure
    rule: cufile-call-invalid
    stage: io
    severity: warning
    means: >-
      fio's requests are not aligned to 4 KiB, so cuFile has to stage them and the figures understate
      GDS.
    next: Make `bs` a multiple of 4k.
    example: "buflen not 4KB-aligned: 1000"

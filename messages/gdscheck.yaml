emitter: gdscheck
read: The output of gdscheck -f 1.13, 1.16 and 1.17 in the cuFile lab
from: console
messages:
  - text: ["GDS register error:"]
    regex: 'GDS register error: ?(?P<reason>.*)'
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused the file that gdscheck was given, with `{reason}`.
    next: The reason is in the cufile.log that gdscheck leaves in the directory that it ran in. Send that with the mount table.
    example: " GDS register error:internal error"
  - text: [device ptr registration failed]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: gdscheck could not register a buffer in GPU memory with cuFile.
    example: "device ptr registration failed,  device :0 size :1048576 error : failed to allocate pinned GPU Memory"
  - text: ["read failed :"]
    regex: '^read failed :(?P<reason>[A-Z][a-z/ ]+)$'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A read through cuFile failed, with `{reason}`.
    example: "read failed :Input/output error"
  - text: ["read_verification: fail"]
    class: failure
    rule: direct-io-failed
    stage: io
    means: gdscheck could not read the file into a GPU, or what it read differed from the file.
    example: "GPU 17:00:00 :   0.00(us) read_verification: fail"

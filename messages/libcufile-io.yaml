# An entry for a family also takes lines that nobody has seen, so it names the step that failed and claims no
# cause.
emitter: libcufile, buffers and I/O
read: >-
  Not read at source, since the library is closed. The lines come from logs of releases 1.11 to 1.20 and from
  samples of its messages, with NVIDIA's troubleshooting guide for the causes.
from: cufile
messages:
  - text: [cudaMallocManaged memory]
    regex: 'error|not supported'
    class: failure
    rule: cufile-call-invalid
    stage: buffer
    means: The application tried to register managed memory, which cannot be pinned for DMA.
    next: Allocate the buffer with `cudaMalloc`, or turn managed memory off in the framework.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFileBufRegister error, cudaMallocManaged memory"
  - text: [cuFileBufRegister]
    regex: 'error, *(?i:(?:invalid|null) (?:device |dev)?(?:pointer|ptr|arg|flag|length|size|memory type)|.*exceeds allocated)'
    class: failure
    rule: cufile-call-invalid
    stage: buffer
    means: The address, the length or the flags given to `cuFileBufRegister` do not describe a GPU allocation.
    next: Register an address from `cudaMalloc`, with a length that stays inside that allocation and flags of 0.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFileBufRegister error, invalid length"
  - text: [cuFile error issuing IO]
    regex: 'file mode'
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: The application read or wrote in a direction that the file was not opened for.
    next: Open the file with `O_RDWR`, or with the mode that the request needs.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFile error issuing IO, file mode not valid for read"
  - text: [cuFile error issuing IO]
    regex: 'IO, *(?P<reason>.*(?i:exceeds (?:mapped|alloc)|beyond mapped|invalid (?:\w+ )?(?:arg|offset|size|pointer|ptr|param)|null|negative|context mismatch).*?)\W*$'
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: >-
      cuFile refused the arguments of a read or a write: {reason}.
    next: >-
      Pass the base address that was registered, with offsets that are not negative and a size that stays inside
      the buffer.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFile error issuing IO, invalid file offset"
  - text: [with RDMA, for RDMA, RDMA regist, RDMA device, RDMA buffer]
    regex: '^(?:cuFile\w* )?(?:failed to|unable to|error,?) (?:regist|open|initiali|alloc)|^RDMA .*regist\w+ failed'
    class: failure
    rule: cufile-call-failed
    stage: buffer
    means: >-
      cuFile's userspace RDMA could not register memory or set up a device. WEKA and Storage Scale depend on
      that.
    next: >-
      Check that `rdma_dev_addr_list` in cufile.json holds this client's own addresses, that their ports are up,
      and that nvidia_peermem or dmabuf is in use. The limit on locked memory has to allow the buffers.
    run: /usr/local/cuda/gds/tools/gdscheck -p | grep -i rdma; ulimit -l
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 failed to register with RDMA"
  - text: [cuFileBufRegister error, cuFileBufRegister failed]
    regex: '^cuFileBufRegister (?:error|failed)(?:,| \w+ing\b)'
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: cuFile could not register a GPU buffer. The rest of the line, or the one before it, names the step.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFileBufRegister error, pinning failed"
  - text: [bounce buffer, Bounce buffer, Bounce Buffer, bounce-buffer]
    regex: '(?i)^(?:cufile\w* )?(?:failed to|unable to|error,?) (?:alloc|get|obtain|regist|map)|^bounce.buffer.* (?:alloc|regist)\w+ failed'
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    severity: warning
    effect: doubts
    means: >-
      cuFile could not get a bounce buffer, which unregistered and unaligned requests need. GPU memory, BAR1 or
      its own pool may be used up.
    next: >-
      Leave GPU memory free for `max_device_cache_size_kb`, run fewer requests at once, or register the buffers
      and align them to 4 KiB.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 failed to allocate bounce buffer"
  - text: [cuFile error issuing IO, cuFileRead, cuFileWrite]
    regex: '^cuFile(?: error issuing IO|(?:Read|Write)(?:Async|v)? (?:error|failed)), *(?P<reason>[a-zA-Z].*?)\W*$'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      cuFile could not carry out a read or a write: {reason}.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFile error issuing IO, request was refused"
  - text: ["Error while ", cuFileBatchIO, atch IO]
    regex: '^Error while .*\bIO (?:event|batch)|^cuFileBatchIO\w+ (?:error|failed),|^(?i:error|failed to|unable to) .*[bB]atch IO'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A batch of requests could not be set up, submitted or completed.
    next: >-
      Read the lines of the same thread just before it, and the kernel log. Check the size of the batch against
      `io_batchsize`, and try the same requests one at a time.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 Error while submitting IO events"
  - text: [cuFileStream]
    regex: '^cuFileStreamRegister (?:error|failed),'
    class: failure
    rule: cufile-call-failed
    stage: io
    means: cuFile could not use a CUDA stream. Stream I/O needs cuFile's thread pool.
    next: >-
      In cufile.json, set `execution.parallel_io` to true and `execution.max_io_threads` above zero. Check that
      the stream still exists.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFileStreamRegister error, thread pool is not enabled"
  - text: [cuFile error]
    regex: '^cuFile error (?P<reason>(?:[a-hj-z]|i[^s])[a-z]*ing\b.*?)\W*$'
    class: failure
    rule: cufile-call-failed
    stage: io
    severity: warning
    effect: doubts
    means: >-
      cuFile failed: {reason}.
    example: "03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:11 cuFile error waiting for a worker"

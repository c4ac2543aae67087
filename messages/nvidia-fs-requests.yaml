emitter: nvidia-fs, requests
read: NVIDIA/gds-nvidia-fs 2.28.4, src/nvfs-core.c and nvfs-batch.c, and the message formats of every tagged release from 2.3.1
from: kernel
driver: nvidia
messages:
  # Requests that are refused before they reach the file system.
  - text: [O_DIRECT flag is not set]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a request because its file is not open with O_DIRECT.
    next: Open the file with O_DIRECT, and do not clear the flag with `fcntl` while cuFile uses the descriptor.
    example: "[ 412.3] nvidia-fs:O_DIRECT flag is not set"
  - text: [Invalid file permissions]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a request that the file's open mode does not allow, such as a write to a file that is open for reading.
    next: Open the file with O_RDWR, or with the mode that matches the direction of the I/O.
    example: "[ 412.3] nvidia-fs:Invalid file permissions"
  - text: ["invalid file descriptor:"]
    regex: 'descriptor:(?P<fd>-?\d+)'
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: A request named descriptor {fd}, which is not open. The application probably closed the file while its cuFile handle was in use.
    next: Close a file only after its I/O has finished and `cuFileHandleDeregister` has returned.
    example: "[ 412.3] nvidia-fs:nvfs_io_init:1633 invalid file descriptor:41"
  - text: [file generation mismatch, file inode mismatch, file device major/minor mismatch]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: >-
      A request's descriptor no longer leads to the file that was registered. Usually the file was closed and
      its number given to another, while the old cuFile handle stayed in use.
    next: >-
      Deregister a handle before closing its file, and register the new descriptor. If the application does so,
      see whether a stacked file system reports another device or inode than the one beneath it.
    example: "[ 412.3] nvidia-fs:nvfs_io_init:1684 (786441) file inode mismatch"
  - text: [invalid file_args]
    class: failure
    rule: direct-io-failed
    stage: io
    means: nvidia-fs refused a request that came without the file's inode number, or without a block device's major number.
    next: See whether `stat` gives the file an inode and a device, and whether libcufile and nvidia-fs are of releases that go together.
    example: "[ 412.3] nvidia-fs:invalid file_args, no major number for block device file"
  - text: [bad file offset, "Invalid range offset, overflow detected"]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a request whose file offset is negative, or whose offset and size overflow when added.
    next: Look for an offset that is computed in 32 bits, or that comes from an unchecked result of -1.
    example: "[ 412.3] nvidia-fs:bad file offset -2147483648"
  - text: [not sector aligned]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: >-
      A request reached nvidia-fs with a file offset or a size that is not a multiple of 4 KiB. libcufile
      normally aligns such requests itself.
    next: Use offsets and sizes that are multiples of 4 KiB, and send NVIDIA a cufile.log at TRACE that shows the call.
    example: "[ 412.3] nvidia-fs:nvfs_io_init:1611 offset = 1536 size = 8192 not sector aligned"
  - text: [gpu_va_offset not aligned]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a request whose place in the GPU buffer is not a multiple of 4 KiB.
    next: Align the registered address, and the offset that is passed with it, to 4 KiB.
    example: "[ 412.3] nvidia-fs:gpu_va_offset not aligned va_offset 2560 devptroff 2560"
  - text: ["invalid iosize, devptroff", "invalid size, gpu_page_offset"]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a request that runs past the end of the registered GPU buffer, or of the part that one request can use.
    next: Keep the buffer offset plus the size within the length that was given to `cuFileBufRegister`.
    example: "[ 412.3] nvidia-fs:invalid iosize, devptroff :4096 size 2097152 > buf_len 2097152"
  - text: [number of batch entries exceeds max supported]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: nvidia-fs refused a batch that was empty or had more than its limit of 256 entries.
    next: Submit smaller batches, and keep `io_batchsize` in cufile.json at 256 or less.
    example: "[ 412.3] nvidia-fs:number of batch entries exceeds max supported entries 512"
  - text: [Invalid addr passed]
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A request named a buffer that nvidia-fs has no mapping for. It was deregistered or freed, or it belongs
      to another process, as after a `fork`.
    next: Register buffers in the process that uses them, and keep them until their I/O has finished.
    example: "[ 412.3] nvidia-fs:nvfs_io_init:1711 Invalid addr passed"
  - text: [end_fence_value should be positive, Invalid IOCTL invoked, copy_from_user failed, copy_to_user failed]
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      nvidia-fs did not understand a call from libcufile, or could not reach its parameters. The two may be of
      releases that do not go together, or the process's memory was unmapped or overwritten.
    next: Compare the versions that `gdscheck -v` prints, and see which libcufile the application loads. Update the older one.
    example: "[ 412.3] nvidia-fs:nvfs_ioctl:2439 Invalid IOCTL invoked"
  - text: [rw_verify_area failed with]
    regex: 'with (?P<errno>-\d+)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: The kernel's check of a request's range and permissions refused it, with errno {errno}.
    next: >-
      With -13, look for a denial by SELinux or AppArmor in the audit log. With -22, check the request's offset and size.
      With -14, install nvidia-fs 2.25.7 or later, and build it with the running kernel's headers.
    example: "[ 412.3] nvidia-fs:rw_verify_area failed with -13"

  # Requests that fail under way.
  - text: [fallocate failed]
    regex: 'failed :(?P<errno>-?\d+)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A write failed with errno {errno} as nvidia-fs allocated the file's first block. The file system is full
      (-28), is over quota (-122), or has no `fallocate` (-5 or -95).
    next: Check the free space, the quota and the type of the file system.
    example: "[ 412.3] nvidia-fs:write fallocate failed :-28"
  - text: [unable to flush dirty pages]
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A write failed because the file's cached pages could not be written back or dropped first. If `pg-cache-fail`
      rose, the storage refused the write-back. Otherwise something kept the pages in use.
    next: Look for storage errors just before this line, and for a process that uses the same range of the file through the page cache.
    example: "[ 412.3] nvidia-fs:write unable to flush dirty pages :-5"
  - text: [" IO failed with "]
    regex: 'IO failed with (?P<errno>0|-(?:\d|[0-8]\d|9[0-46-9]|[1-4]\d\d|5(?:[02-9]\d|1[013-9])))\b'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A request failed as it completed, with result {errno}. nvidia-fs fails a write that the storage driver did
      not map for DMA, as happens when that driver lacks the hooks or the file system buffers the data.
    example: "[ 412.3] nvidia-fs:nvfs_io_ret:899 IO failed with -5"
  - text: [shadow buffer misaligned for gpu page_offset]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A request failed with EIO because, at its offset in the GPU page, it did not fit the host buffer that stands in for the GPU's.
    next: Align the GPU buffer and the offsets into it to 64 KiB, and send NVIDIA a cufile.log at TRACE.
    example: "[ 412.3] nvidia-fs:nvfs_io_start_op:2080 shadow buffer misaligned for gpu page_offset: 0x3000 bytes_issued: 1048576 bytes returning -EIO"
  - text: [detected async IO for sync request]
    class: failure
    rule: direct-io-failed
    stage: io
    means: The file system queued a request that it had to complete before returning, so nvidia-fs gave the request up.
    next: Check that this release of the file system's client supports GDS, and send the line to its vendor.
    example: "[ 412.3] nvidia-fs:read detected async IO for sync request"
  - text: [failed to start nvfs batch io entry, "nvfs batch ioctl ret = -"]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A batch failed as nvidia-fs set it up or submitted it. The lines before this one give the reason.
    example: "[ 412.3] nvidia-fs:nvfs batch ioctl ret = -22"
  - text: [rdma version not set for page]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A file system asked nvidia-fs for a buffer's RDMA registration, and cuFile had made none, so the request failed.
    next: Check the RDMA rows of `gdscheck -p`, and `rdma_dev_addr_list` in the cufile.json that the application reads.
    example: "[ 412.3] nvidia-fs:nvfs_get_gpu_sglist_rdma_info: rdma version not set for page 0 for addr 0x000000007be1d204"
  - text: [Invalid rdma segment, Invalid seg num]
    class: failure
    rule: direct-io-failed
    stage: io
    versions: "2.7"
    means: A request's offset lies outside the parts of the buffer that are registered for RDMA.
    next: Update nvidia-fs and libcufile together.
    example: "[ 412.3] nvidia-fs:Invalid rdma segment: 3 or total entries: 2"

  # A buffer that goes away during I/O. Any job that is killed can log these.
  - text: [IO requested for termination, Waiting for IO to be terminated, IO Transit failed from, Set current state to, " in unexpected state: "]
    class: failure
    rule: direct-io-failed
    severity: warning
    stage: io
    means: >-
      A GPU buffer was freed or unmapped while I/O was using it, and that I/O was cut short. Usually its process
      was killed or exited early.
    next: >-
      See whether a job ended at that time. If none did, have the application wait for its I/O and call
      `cuFileBufDeregister` before it frees the buffer.
    example: "[ 412.3] nvidia-fs:nvfs_io_terminate:265 Waiting for IO to be terminated nvfsio :00000000a41c77e0"
  - text: [" IO failed with -512"]
    class: failure
    rule: direct-io-failed
    severity: warning
    stage: io
    means: A signal interrupted a request. That is usually a job that was stopped, and not a storage fault.
    next: See whether a job was killed or timed out at that time.
    example: "[ 412.3] nvidia-fs:nvfs_io_ret:899 IO failed with -512"
  - text: [fault trigger, fault injected ref, "truncate request size :"]
    class: failure
    rule: direct-io-failed
    stage: io
    means: nvidia-fs failed a request on purpose, because its fault injection for tests is on.
    next: Set the probabilities under /sys/kernel/debug/nvfs_inject_fault to 0, or install a release build of the module.
    example: "[ 412.3] nvidia-fs:nvfs_io_transit_state_fail fault trigger"

emitter: nvidia-fs, buffers
read: NVIDIA/gds-nvidia-fs 2.28.4, src/nvfs-core.c, nvfs-mmap.c and nvfs-rdma.c, and the message formats of every tagged release from 2.3.1
from: kernel
driver: nvidia
messages:
  # A shadow buffer is the host memory that stands in for a GPU buffer in the kernel's I/O path.
  - text: [assumption of 64KB pages failed]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: The GPU driver pinned a buffer in pages of another size than the 64 KiB that nvidia-fs needs.
    next: Take the buffer from `cudaMalloc`, and check that the GPU is a model that supports GDS.
    example: "[ 388.0] nvidia-fs:nvfs_pin_gpu_pages:1397 nvidia_p2p_get_pages_persistent assumption of 64KB pages failed size_id=0"
  - text: [invalid gpu buf size provided, invalid shadow buf size provided]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: nvidia-fs would not map a GPU buffer, because its length is zero or does not suit the host buffer that libcufile set up for it.
    next: Check the address and length given to `cuFileBufRegister`. If they are right, update nvidia-fs and libcufile together.
    example: "[ 388.0] nvidia-fs:invalid gpu buf size provided 0"
  - text: [shadow buffer pages allocation failed]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: The kernel had no memory for the bookkeeping of a GPU buffer, so nvidia-fs could not map it.
    next: Look at the node's free memory and at the job's memory limit.
    example: "[ 388.0] nvidia-fs:nvfs_mgroup_pin_shadow_pages:375 shadow buffer pages allocation failed"
  - text: [Unable to pin shadow buffer pages]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: nvidia-fs could not pin the host pages that stand in for a GPU buffer, so the buffer was not mapped.
    next: With -12, look at the node's free memory and the job's limit. With -14, make sure that nvidia-fs is 2.26.6 or later.
    example: "[ 388.0] nvidia-fs:nvfs_mgroup_pin_shadow_pages:397 Unable to pin shadow buffer pages 64 ret= -12"
  - text: [Invalid end_fence address, end_fence address not aligned, unable to pin end_fence page, Error nvfs_get_endfence_page]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: >-
      nvidia-fs could not map a GPU buffer, because the host page in which it reports completions is missing,
      misaligned or could not be pinned. libcufile supplies that page.
    next: Look at the node's free memory, and check with `gdscheck -v` that libcufile and nvidia-fs go together.
    example: "[ 388.0] nvidia-fs:nvfs_get_endfence_page:1166 unable to pin end_fence page ret = -14"
  - text: [mmap size not a multiple of, cannot open vma with, "ERR: mmap "]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: nvidia-fs refused an `mmap` of its device for its size, offset or flags, so the GPU buffer behind it was not mapped.
    next: >-
      Check that the sizes in cufile.json are multiples of 64 KiB. If the line names MAP_EXEC, see whether the
      program is linked with an executable stack, which can make all its mappings executable.
    example: "[ 388.0] nvidia-fs:mmap size not a multiple of 64K: 0x19000 for size >64k"
  - text:
      - Invalid shadow buffer address
      - Shadow buffer allocation not aligned
      - " invalid VA "
      - nvfs_mgroup is invalid for index
      - shadow buffer address mismatch
      - found invalid page
      - " Invalid vaddr "
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: >-
      An address that nvidia-fs was given is not that of a buffer which it has mapped for this process. The buffer
      was unmapped, or was inherited over a `fork`.
    next: Start cuFile and register buffers after any `fork`, and do not use a buffer once it is deregistered.
    example: "[ 388.0] nvidia-fs:nvfs_get_mgroup_from_vaddr_internal:253 invalid VA 7f31c4200000 ret -14"
  - text: ["nvidia-fs:Page: "]
    regex: 'Page: \S+ page->mapping'
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: A host page that libcufile gave as the stand-in for a GPU buffer is not one that nvidia-fs made, so the buffer was not mapped.
    next: Check that nvidia-fs is a release that supports the running kernel, and that the process did not `fork` after starting cuFile.
    example: "[ 388.0] nvidia-fs:Page: 00000000c07d51aa page->mapping: 0000000000000000 page->flags: 17ffffc0000000"
  - text: [gpu_info is in invalid state, Transition failed mgroup_ref]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: A GPU buffer was freed, or mapped a second time, while nvidia-fs was mapping it.
    next: See whether the process was ending. If not, look for threads that register and free the same buffer at once.
    example: "[ 388.0] nvidia-fs:nvfs_map:1537: Transition failed mgroup_ref 2"
  - text: [Error nvfs_setup_shadow_buffer]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: nvidia-fs could not set up the host pages that stand in for a GPU buffer. The line before this one gives the reason.
    example: "[ 388.0] nvidia-fs:nvfs_map:1517 Error nvfs_setup_shadow_buffer"
  - text: ["ERR: Attempted VMA", "ERR: NVFS VMA", "ERR: VMA p"]
    class: failure
    rule: gpu-pin-failed
    severity: warning
    effect: doubts
    stage: buffer
    means: >-
      A process tried to split, move, copy or touch the host mapping of a GPU buffer, which nvidia-fs does not allow.
      A partial `munmap`, `mprotect`, `mremap` or a checkpointing tool can do that.
    next: Find what changes the process's mappings of /dev/nvidia-fs*, and deregister the buffers before it does.
    example: "[ 388.0] nvidia-fs:ERR: Attempted VMA remap, virt 7f31c4200000, vm_pg_off:0"

  # Registration for RDMA, which Storage Scale reads back from nvidia-fs.
  - text: [RDMA registration version]
    regex: 'version (?P<version>-?\d+) is not supported'
    class: failure
    rule: nvidia-fs-too-old
    stage: buffer
    means: libcufile registered a buffer for RDMA in format {version}, which this nvidia-fs does not accept.
    next: Install libcufile and nvidia-fs from the same GDS release, and reload the module when no job uses it.
    example: "[ 388.0] nvidia-fs:RDMA registration version 1 is not supported by this driver."
  - text: [Invalid number of rkeys passed, "nvfs_set_rdma_device_info_to_mgroup() returned", Error in getting RDMA Reg info, "nvidia-fs:Error: nvfs_mgroup NULL"]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: >-
      nvidia-fs could not store or find a GPU buffer's RDMA keys, so a file system that needs them cannot reach the
      buffer. The buffer is not mapped, or libcufile passed no keys or too many.
    next: Check the RDMA rows of `gdscheck -p` and `rdma_dev_addr_list` in cufile.json, and look in cufile.log at the same time.
    example: "[ 388.0] nvidia-fs:Invalid number of rkeys passed: 0"
  - text: ["SG Error: nvfs_mgroup NULL"]
    driver: nvfs
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    versions: early releases
    means: libcufile asked for the RDMA keys of a buffer that nvidia-fs has not mapped.
    example: "[ 388.0] SG Error: nvfs_mgroup NULL"
  - text: [Error in clearing RDMA info, "Error:  nvfs_mgroup NULL"]
    class: failure
    rule: gpu-pin-failed
    severity: warning
    stage: buffer
    means: libcufile asked nvidia-fs to drop the RDMA keys of a buffer that is no longer mapped.
    next: Have the application call `cuFileBufDeregister` once for each buffer, before it frees the memory.
    example: "[ 388.0] nvidia-fs:Error in clearing RDMA info information in mgroup"
  - text: [" max segments ", beyond gpu buffer size, exceeds max shadow buffer size, "-- invalid pci_dev", "-- invalid nvfs_peer_mem_ctx"]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    versions: 2.14 and earlier
    means: The peer memory client that old releases of nvidia-fs contain could not register a GPU buffer with the RDMA stack.
    next: Update nvidia-fs. Later releases leave this to nvidia_peermem.
    example: "[ 388.0] nvidia-fs:nvfs_peer_dma_map -- invalid pci_dev"

  # Releasing a buffer.
  - text: [Error when freeing dma mapping, Error when freeing page table, error while invoking unmap pages, error while calling put_pages]
    class: failure
    rule: nvidia-fs-dma-errors
    severity: warning
    stage: io
    means: >-
      The GPU driver reported an error as nvidia-fs released a buffer. The I/O on it was over, but its share of
      BAR1 may stay in use.
    next: >-
      Have the application call `cuFileBufDeregister` before it frees GPU memory. Look for an Xid at the same
      time, and see whether BAR1 is still in use with no job running.
    run: nvidia-smi -q | grep -A3 BAR1
    example: "[ 388.0] nvidia-fs:nvfs_unpin_gpu_pages:1232 error while calling put_pages_persistent"

emitter: nvidia-fs, DMA
read: NVIDIA/gds-nvidia-fs 2.28.4, src/nvfs-dma.c, nvfs-core.c and nvfs-mmap.c, and the message formats of every tagged release from 2.3.1
from: kernel
driver: nvidia
messages:
  - text: [cannot be invoked in interrrupt context]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: >-
      The storage driver asked for a buffer's first DMA mapping where it may not sleep, and the GPU driver needs
      to. The request failed.
    next: Update nvidia-fs and the patched storage driver, both built for the running kernel. If it remains, send the log to NVIDIA.
    example: "[ 530.6] nvidia-fs:nvidia_p2p_dma_map_pages() cannot be invoked in interrrupt context or with IRQ disabled"
  - text: ["!= GPU Physical address chunks", DMA Address range are not contiguous, "as it is beyond the DMA address range"]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: >-
      The addresses at which the storage device sees a GPU buffer are not contiguous where the buffer is, so
      the request could not be mapped. An IOMMU that translates is the likeliest cause.
    next: See whether the IOMMU translates for the storage device. Use nvidia-fs 2.19.6 or later, which mends how it counts the pieces.
    run: sudo dmesg | grep -iE 'iommu|DMAR|AMD-Vi' | head -n 20
    example: "[ 530.6] nvidia-fs:DMA Address chunks 16 != GPU Physical address chunks 1"
  - text: [to obtain dma_mapping, nvfs dma mapping error, nvfs_get_dma failed]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: nvidia-fs could not map a request for DMA between the storage device and the GPU.
    example: "[ 530.6] nvidia-fs:Unable to obtain dma_mapping for 3"
  - text: [cannot handle mixed segments, detected mixed cpu/gpu pages, unexpected CPU page in coalescing]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: One request to the storage driver held both host and GPU pages, which nvidia-fs cannot map together.
    next: >-
      See whether a layer above the driver merges requests or adds pages of its own, such as an I/O scheduler or
      RAID, and whether other I/O uses the same files at that time.
    example: "[ 530.6] nvidia-fs:nvfs_blk_rq_map_sg_internal:368 cannot handle mixed segments(cpu/gpu) in blkrq"
  - text: [no space for entries in sglist, payload too large]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: A block request was larger, or lay in more pieces of GPU memory, than the NVMe driver's list of 127 segments can hold.
    next: >-
      See whether the drive's `max_sectors_kb` was raised, and try a smaller `max_direct_io_size_kb` in cufile.json.
      Use nvidia-fs 2.20.5 or later, as earlier releases can corrupt memory here.
    run: grep . /sys/block/nvme*/queue/max_sectors_kb
    example: "[ 530.6] nvidia-fs:nvfs_validate_gpu_request:590 payload too large"
  - text: [cannot handle blk queue with drain segments]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: The block device's driver pads its requests with a buffer in host memory, which nvidia-fs cannot combine with GPU pages.
    next: Put the files on NVMe, or on another kind of storage that supports GDS.
    example: "[ 530.6] nvidia-fs:nvfs_blk_rq_map_sg_internal:413 cannot handle blk queue with drain segments"
  - text: [found page in wrong state, mgroup_get_page error, mgroup_set_dma error, " empty mgroup", mgroup internal error]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: >-
      The storage driver asked to map a GPU page that no request is waiting on. The buffer was released under the
      I/O, or the driver sent a request again after it had ended.
    next: See whether a job was killed at that time, and look for storage timeouts just before. Otherwise send the log to the storage vendor.
    example: "[ 530.6] nvidia-fs:nvfs_blk_rq_map_sg_internal:348 mgroup_get_page error"
  - text: [" out of bounds", "nvidia-fs:nr_blocks :", "nvidia-fs:nr_pages :"]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: A request reaches past the end of the host pages that stand in for its GPU buffer, so it could not be mapped.
    next: Update nvidia-fs and libcufile together. If it remains, send NVIDIA the log with the request's size and offsets.
    example: "[ 530.6] nvidia-fs:nvfs_get_gpu_page_info:687 page index out of bounds: target=272"
  - text: [wrong rdma_infop->size]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: The file system asked for a range that does not fit the buffer's RDMA registration.
    next: Install nvidia-fs 2.28.4 or later. Earlier releases record a wrong size for GPU buffers of 4 GiB or more.
    example: "[ 530.6] nvidia-fs:nvfs_get_gpu_sglist_rdma_info: wrong rdma_infop->size 0 shadow buffer size 1048576 addr = 0x7f0c40000000"
  - text: [Pages passed do not belong to same mgroup, more than shadow buf size]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: The file system put more than one GPU buffer, or more than a buffer holds, into one RDMA request.
    next: Check that this release of the file system's client supports the loaded nvidia-fs, and send the line to its vendor.
    example: "[ 530.6] nvidia-fs:nvfs_get_gpu_sglist_rdma_info: Pages passed do not belong to same mgroup"
  - text:
      - bad sglist parameter
      - cannot map empty sglist
      - req->bio is NULL
      - nvfs_mgroup passed is NULL
      - Wrong or none sglist entries passed
      - NULL pointer passed for rdma_infop
      - "NULL page passed, page number: 0"
      - " : invalid gpu page"
      - gpu bdf info not found in mgroup
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: >-
      The storage driver called nvidia-fs with an empty or invalid argument. The two may have been built for
      different versions of the hooks between them.
    next: Check that the storage driver supports this release of nvidia-fs, and that both were built for the running kernel.
    example: "[ 530.6] nvidia-fs:nvfs_dma_map_sg_attrs_internal:1255 cannot map empty sglist"
  - text: ["nvfs_map_next_gpu_segment: validation failed"]
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    versions: 2.28.2 and later
    means: nvidia-fs refused a block request for its size, its integrity metadata or its padding. The line before this one says which.
    example: "[ 530.6] nvidia-fs:nvfs_map_next_gpu_segment: validation failed"
  - text: ["dma_mapping->entries :"]
    driver: gpu_page_index
    class: failure
    rule: nvidia-fs-dma-errors
    stage: io
    means: A request named a GPU page beyond the end of its buffer's DMA mapping. nvidia-fs stops with a kernel BUG after this line.
    next: Drain and reboot the node, and rebuild nvidia-fs against the present GPU driver. If it returns, send the trace to NVIDIA.
    example: "[ 530.6] gpu_page_index :32 dma_mapping->entries :32"
  - text: [nvfs_mgroup_check_and_set]
    regex: '^WARNING: .*nvfs_mgroup_check_and_set'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A request's pages were not in the state that direct I/O leaves them in. Usually the file system did not honour
      O_DIRECT, and the request fails with EIO. The kernel prints this once, however often it happens.
    next: Look for what makes the file system buffer I/O, such as compression, encryption, inline data or `data=journal`.
    example: "[ 530.6] WARNING: CPU: 12 PID: 5120 at /var/lib/dkms/nvidia-fs/2.28.4/build/nvfs-mmap.c:950 nvfs_mgroup_check_and_set+0x2b1/0x5d0 [nvidia_fs]"

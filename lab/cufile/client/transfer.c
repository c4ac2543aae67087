/* See transfer.h. It uses CUDA's driver API alone, because the runtime API does not start on a mock. */
#include "transfer.h"

#include "../mock/control.h"

#include <cuda.h>
#include <cufile.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK = 4096, MISALIGNMENT = 100, MAX_BATCH = 64, BATCH_WAIT_SECONDS = 5 };

static bool succeeded(const char *call, CUfileError_t status) {
    if (status.err != CU_FILE_SUCCESS)
        fprintf(stderr, "%s: %s\n", call, cufileop_status_error(status.err));
    return status.err == CU_FILE_SUCCESS;
}

/* It carries on without a GPU, because what libcufile then says is one of the things to be seen. */
bool open_driver(void) {
    CUcontext context;
    if (cuInit(0) == CUDA_SUCCESS && cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS)
        cuCtxSetCurrent(context);
    return succeeded("cuFileDriverOpen", cuFileDriverOpen());
}

void close_driver(void) { succeeded("cuFileDriverClose", cuFileDriverClose()); }

static off_t file_offset(const struct transfer *transfer, int index) {
    return (off_t)(index * transfer->request_size) + (transfer->is_unaligned ? MISALIGNMENT : 0);
}

/* Returns the bytes moved before the first failure. */
static size_t one_by_one(const struct transfer *transfer, CUfileHandle_t file, void *buffer) {
    size_t moved = 0, size = transfer->request_size;
    for (int i = 0; i < transfer->request_count; i++) {
        off_t offset = file_offset(transfer, i);
        ssize_t result = transfer->is_write ? cuFileWrite(file, buffer, size, offset, 0)
                                            : cuFileRead(file, buffer, size, offset, 0);
        if (result < 0) {
            fprintf(stderr, "%s returned %zd\n", transfer->is_write ? "cuFileWrite" : "cuFileRead", result);
            break;
        }
        moved += (size_t)result;
    }
    return moved;
}

/* Returns the bytes of the requests that completed. */
static size_t as_batch(const struct transfer *transfer, CUfileHandle_t file, void *buffer) {
    CUfileIOParams_t requests[MAX_BATCH] = {0};
    CUfileIOEvents_t events[MAX_BATCH];
    unsigned count = (unsigned)transfer->request_count;
    for (unsigned i = 0; i < count && i < MAX_BATCH; i++) {
        requests[i].mode = CUFILE_BATCH;
        requests[i].fh = file;
        requests[i].opcode = transfer->is_write ? CUFILE_WRITE : CUFILE_READ;
        requests[i].u.batch.devPtr_base = buffer;
        requests[i].u.batch.devPtr_offset = (off_t)(i * transfer->request_size);
        requests[i].u.batch.file_offset = file_offset(transfer, (int)i);
        requests[i].u.batch.size = transfer->request_size;
    }
    CUfileBatchHandle_t batch;
    if (count > MAX_BATCH || !succeeded("cuFileBatchIOSetUp", cuFileBatchIOSetUp(&batch, count)))
        return 0;
    size_t moved = 0;
    struct timespec patience = {.tv_sec = BATCH_WAIT_SECONDS};
    if (succeeded("cuFileBatchIOSubmit", cuFileBatchIOSubmit(batch, count, requests, 0)) &&
        succeeded("cuFileBatchIOGetStatus", cuFileBatchIOGetStatus(batch, count, &count, events, &patience)))
        for (unsigned i = 0; i < count; i++)
            if (events[i].status == CUFILE_COMPLETE && (ssize_t)events[i].ret > 0)
                moved += events[i].ret;
    cuFileBatchIODestroy(batch);
    return moved;
}

static size_t with_buffer(const struct transfer *transfer, CUfileHandle_t file) {
    size_t size = transfer->request_size * (transfer->is_batch ? (size_t)transfer->request_count : 1);
    CUdeviceptr on_gpu = 0;
    if (!transfer->uses_host_memory && cuMemAlloc(&on_gpu, size) != CUDA_SUCCESS) {
        fputs("cuMemAlloc failed\n", stderr);
        return 0;
    }
    void *buffer = on_gpu ? (void *)on_gpu : aligned_alloc(BLOCK, size);
    size_t moved = 0;
    if (transfer->skips_registration || succeeded("cuFileBufRegister", cuFileBufRegister(buffer, size, 0))) {
        moved = (transfer->is_batch ? as_batch : one_by_one)(transfer, file, buffer);
        if (!transfer->skips_registration)
            cuFileBufDeregister(buffer);
    }
    if (on_gpu)
        cuMemFree(on_gpu);
    else
        free(buffer);
    return moved;
}

bool run_transfer(const struct transfer *transfer) {
    int flags = (transfer->is_write ? O_RDWR | O_CREAT : O_RDONLY) | (transfer->is_buffered ? 0 : O_DIRECT);
    CUfileDescr_t description = {.type = CU_FILE_HANDLE_TYPE_OPAQUE_FD};
    description.handle.fd = open(transfer->path, flags, 0644);
    if (description.handle.fd < 0) {
        perror(transfer->path);
        return false;
    }
    CUfileHandle_t file;
    size_t moved = 0;
    if (succeeded("cuFileHandleRegister", cuFileHandleRegister(&file, &description))) {
        moved = with_buffer(transfer, file);
        cuFileHandleDeregister(file);
    }
    close(description.handle.fd);
    mock_record("client", transfer->is_write ? "write" : "read", (long)moved);
    return moved == transfer->request_size * (size_t)transfer->request_count;
}

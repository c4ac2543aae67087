/* The mock libcuda's memory. "GPU memory" is ordinary memory, and only this file's table tells them apart. */
#include "driver.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum memory_type { HOST = 1, DEVICE = 2 };

enum pointer_attribute {
    CONTEXT = 1,
    MEMORY_TYPE = 2,
    DEVICE_POINTER = 3,
    HOST_POINTER = 4,
    BUFFER_ID = 7,
    IS_MANAGED = 8,
    DEVICE_ORDINAL = 9,
};

/* The real driver aligns large allocations so, and libcufile counts on at least 64 KiB. */
enum { ALIGNMENT = 2 << 20, MAX_REGIONS = 4096 };

struct region {
    char *start;
    size_t size;
    enum memory_type type;
    unsigned long long id;
};

static struct region regions[MAX_REGIONS];
static unsigned long long last_id;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static enum result remember(void *start, size_t size, enum memory_type type) {
    enum result result = OUT_OF_MEMORY;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_REGIONS && result != SUCCESS; i++)
        if (!regions[i].start)
            result = ANSWER(&regions[i], ((struct region){start, size, type, ++last_id}));
    pthread_mutex_unlock(&lock);
    return result;
}

static enum result forget(const void *start) {
    enum result result = INVALID_VALUE;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_REGIONS && result != SUCCESS; i++)
        if (start && regions[i].start == start)
            result = ANSWER(&regions[i].start, NULL);
    pthread_mutex_unlock(&lock);
    return result;
}

/* The region that holds an address. Its start is null if there is none. */
static struct region find(const void *address) {
    struct region found = {0};
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_REGIONS && !found.start; i++)
        if (regions[i].start && (uintptr_t)address - (uintptr_t)regions[i].start < regions[i].size)
            found = regions[i];
    pthread_mutex_unlock(&lock);
    return found;
}

static enum result allocate(void **start, size_t size, enum memory_type type) {
    return posix_memalign(start, ALIGNMENT, size) ? OUT_OF_MEMORY : remember(*start, size, type);
}

enum result cuMemAlloc_v2(void **start, size_t size) {
    return gpu_count() ? allocate(start, size, DEVICE) : INVALID_CONTEXT;
}

enum result cuMemHostAlloc(void **start, size_t size, unsigned flags) { return allocate(start, size, HOST); }

enum result cuMemFree_v2(void *start) {
    enum result result = forget(start);
    if (result == SUCCESS)
        free(start);
    return result;
}

enum result cuMemFreeHost(void *start) { return cuMemFree_v2(start); }

enum result cuMemHostRegister_v2(void *start, size_t size, unsigned flags) {
    return remember(start, size, HOST);
}

enum result cuMemHostUnregister(void *start) { return forget(start); }

enum result cuMemHostGetDevicePointer_v2(void **device, void *host, unsigned flags) {
    return ANSWER(device, host);
}

enum result cuMemGetAddressRange_v2(void **start, size_t *size, const void *address) {
    struct region region = find(address);
    if (!region.start)
        return NOT_FOUND;
    if (start)
        *start = region.start;
    return size ? ANSWER(size, region.size) : SUCCESS;
}

/* An error for an address that CUDA has never seen is how libcufile recognises plain host memory. */
enum result cuPointerGetAttribute(void *value, enum pointer_attribute attribute, void *address) {
    struct region region = find(address);
    if (!region.start)
        return INVALID_VALUE;
    switch (attribute) {
    case CONTEXT:
        return ANSWER((void **)value, only_context());
    case MEMORY_TYPE:
        return ANSWER((unsigned *)value, region.type);
    case DEVICE_POINTER:
    case HOST_POINTER:
        return ANSWER((void **)value, address);
    case BUFFER_ID:
        return ANSWER((unsigned long long *)value, region.id);
    case IS_MANAGED:
    case DEVICE_ORDINAL:
        return ANSWER((int *)value, 0);
    default:
        return NOT_SUPPORTED;
    }
}

enum result cuPointerSetAttribute(const void *value, int attribute, void *address) { return SUCCESS; }

enum result cuMemsetD8_v2(void *start, unsigned char value, size_t size) {
    memset(start, value, size);
    return SUCCESS;
}

enum result cuMemcpy(void *to, const void *from, size_t size) {
    memmove(to, from, size);
    return SUCCESS;
}

enum result cuMemcpyPeerAsync(void *to, void *to_context, const void *from, void *from_context, size_t size) {
    return cuMemcpy(to, from, size);
}

/* Every other copy is the same one. The asynchronous ones have a stream as a last, ignored argument. */
#define COPY(name)                                                                                           \
    enum result name(void *to, const void *from, size_t size) __attribute__((alias("cuMemcpy")))
COPY(cuMemcpyAsync);
COPY(cuMemcpyHtoD_v2);
COPY(cuMemcpyDtoH_v2);
COPY(cuMemcpyDtoD_v2);
COPY(cuMemcpyHtoDAsync_v2);
COPY(cuMemcpyDtoHAsync_v2);
COPY(cuMemcpyDtoDAsync_v2);

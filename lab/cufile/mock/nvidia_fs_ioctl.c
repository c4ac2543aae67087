/* The ioctls through which libcufile does direct I/O. Whatever passes here took the direct path, and is
 * written in the journal. The layouts are the module's interface to user space (nvfs-core.h). */
#include "control.h"
#include "nvidia_fs.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum command { REMOVE = 1, READ = 2, MAP = 3, WRITE = 4, BATCH = 8 };

enum { MAX_MAPPINGS = 1024 };

/* Where the result of an asynchronous request goes. libcufile polls `value`. */
struct fence {
    uint64_t value;
    int64_t result;
};

/* A GPU buffer. Later requests name it by the address of its shadow in host memory. */
struct mapping {
    int64_t size;
    uint64_t pci_address;
    char *shadow;
    char *gpu;
    struct fence *fence;
};

struct request {
    char *shadow;
    int64_t file_offset;
    uint64_t size;
    uint64_t fence_value;
    int64_t result;
    struct __attribute__((packed, aligned(8))) {
        uint64_t inode;
        uint32_t generation, major, minor;
        uint64_t gpu_offset;
    } place;
    int file;
    uint8_t is_synchronous : 1, unused_flags : 3, is_write : 3;
};

struct batch {
    uint64_t context;
    uint64_t count;
    struct request *requests;
};

static struct mapping mappings[MAX_MAPPINGS];
static int mapping_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The module counts most events only while its switch is on, so the journal says whether it was. */
static void record(const char *event, long value) {
    mock_record(mock_number(COUNTING_SWITCH) ? "counted" : "uncounted", event, value);
}

static int64_t map(const struct mapping *mapping) {
    int64_t result = -ENOMEM;
    pthread_mutex_lock(&lock);
    if (mapping_count < MAX_MAPPINGS && !mock_number("/mock/failing-pins")) {
        mappings[mapping_count++] = *mapping;
        result = 0;
    }
    pthread_mutex_unlock(&lock);
    record("map", result);
    return result;
}

/* The newest comes first, because the address of a shadow that was unmapped can be used again. */
static const struct mapping *find(const char *shadow) {
    const struct mapping *found = NULL;
    pthread_mutex_lock(&lock);
    for (int i = mapping_count - 1; i >= 0 && !found; i--)
        if (mappings[i].shadow == shadow)
            found = &mappings[i];
    pthread_mutex_unlock(&lock);
    return found;
}

static int64_t move_bytes(const struct request *request, char *gpu, bool is_write) {
    if (mock_number(is_write ? "/mock/failing-writes" : "/mock/failing-reads"))
        return -EIO;
    ssize_t moved = is_write ? pwrite(request->file, gpu, request->size, request->file_offset)
                             : pread(request->file, gpu, request->size, request->file_offset);
    return moved < 0 ? -errno : moved;
}

/* An asynchronous request is accepted even if its I/O then fails: the fence carries the error. */
static int64_t transfer(const struct request *request, bool is_write) {
    const struct mapping *mapping = find(request->shadow);
    if (!mapping) {
        mock_record("gap", "request-for-an-unmapped-buffer", 0);
        return -EINVAL;
    }
    int64_t result = move_bytes(request, mapping->gpu + request->place.gpu_offset, is_write);
    record(is_write ? "write" : "read", result);
    if (request->is_synchronous)
        return result;
    mapping->fence->result = result;
    __atomic_store_n(&mapping->fence->value, request->fence_value, __ATOMIC_RELEASE);
    return 0;
}

static int64_t submit(const struct batch *batch) {
    int64_t result = 0;
    for (uint64_t i = 0; i < batch->count && result >= 0; i++)
        result = transfer(&batch->requests[i], batch->requests[i].is_write);
    record("batch", result);
    return result;
}

/* The module returns -1 for any failure, which user space sees as EPERM. */
static int conclude(int64_t result) {
    if (result >= 0)
        return 0;
    errno = EPERM;
    return -1;
}

int nvidia_fs_ioctl(unsigned long number, void *argument) {
    struct request *request = argument;
    switch (_IOC_NR(number)) {
    case REMOVE:
        return 0;
    case MAP: {
        /* The module puts the error where a request has its result, whatever the command. */
        int64_t result = map(argument);
        if (result < 0)
            request->result = result;
        return conclude(result);
    }
    case READ:
    case WRITE:
        request->result = transfer(request, _IOC_NR(number) == WRITE);
        return conclude(request->result);
    case BATCH:
        return conclude(submit(argument));
    default:
        mock_record("gap", "ioctl", _IOC_NR(number));
        return conclude(-ENOTTY);
    }
}

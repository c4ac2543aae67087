/* The mock libcuda's one GPU, and the lookup of functions by name. */
#include "control.h"
#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum attribute {
    PCI_BUS = 33,
    UNIFIED_ADDRESSING = 41,
    COMPUTE_CAPABILITY_MAJOR = 75,
    GPUDIRECT_RDMA = 116,
};

enum { DRIVER_VERSION = 13020, AMPERE = 8, UUID_BYTES = 16 };

/* It must be the bus on which sysfs.py puts the GPU. */
enum { GPU_BUS = 0x03 };

int gpu_count(void) { return (int)mock_number("/mock/gpus"); }

enum result cuInit(unsigned flags) { return gpu_count() ? SUCCESS : NO_DEVICE; }

enum result cuDriverGetVersion(int *version) { return ANSWER(version, DRIVER_VERSION); }

enum result cuDeviceGetCount(int *count) { return ANSWER(count, gpu_count()); }

enum result cuDeviceGet(int *device, int index) {
    return index < gpu_count() ? ANSWER(device, index) : INVALID_DEVICE;
}

enum result cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "NVIDIA A100 80GB PCIe");
    return SUCCESS;
}

enum result cuDeviceGetUuid(void *uuid, int device) {
    memset(uuid, 0x5a, UUID_BYTES);
    return SUCCESS;
}

enum result cuDeviceGetUuid_v2(void *uuid, int device) { return cuDeviceGetUuid(uuid, device); }

/* Zero suits every attribute that is not named here: PCI device and domain, and optional features. */
enum result cuDeviceGetAttribute(int *value, enum attribute attribute, int device) {
    switch (attribute) {
    case PCI_BUS:
        return ANSWER(value, GPU_BUS);
    case COMPUTE_CAPABILITY_MAJOR:
        return ANSWER(value, AMPERE);
    case UNIFIED_ADDRESSING:
    case GPUDIRECT_RDMA:
        return ANSWER(value, 1);
    default:
        return ANSWER(value, 0);
    }
}

enum result cuGetErrorName(enum result error, const char **name) {
    switch (error) {
    case SUCCESS:
        return ANSWER(name, "CUDA_SUCCESS");
    case INVALID_VALUE:
        return ANSWER(name, "CUDA_ERROR_INVALID_VALUE");
    case NO_DEVICE:
        return ANSWER(name, "CUDA_ERROR_NO_DEVICE");
    case INVALID_DEVICE:
        return ANSWER(name, "CUDA_ERROR_INVALID_DEVICE");
    case INVALID_CONTEXT:
        return ANSWER(name, "CUDA_ERROR_INVALID_CONTEXT");
    case NOT_SUPPORTED:
        return ANSWER(name, "CUDA_ERROR_NOT_SUPPORTED");
    default:
        return ANSWER(name, "CUDA_ERROR_UNKNOWN");
    }
}

enum result cuGetErrorString(enum result error, const char **text) { return cuGetErrorName(error, text); }

/* The driver's private tables are not public API, and the mock does not imitate them. So it cannot offer
 * P2PDMA, and the CUDA runtime inside the real gdsio will not start on it. */
enum result cuGetExportTable(const void **table, const void *id) { return NOT_SUPPORTED; }

/* Callers give the bare name, and mean the `_v2` function where there is one. */
enum result cuGetProcAddress(const char *name, void **function, int version, unsigned long flags) {
    void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    char second[128];
    snprintf(second, sizeof second, "%s_v2", name);
    *function = dlsym(self, second);
    if (!*function)
        *function = dlsym(self, name);
    dlclose(self);
    return *function ? SUCCESS : NOT_FOUND;
}

enum result cuGetProcAddress_v2(const char *name, void **function, int version, unsigned long flags,
                                int *not_found) {
    enum result result = cuGetProcAddress(name, function, version, flags);
    if (not_found)
        *not_found = result != SUCCESS;
    return result;
}

/* The mock libcuda's contexts, streams and events. All its work is done at once, so nothing ever waits. */
#include "driver.h"

#include <stddef.h>

enum { MAX_DEPTH = 64 };

/* Handles need only be distinct from null. */
static char the_context, the_stream, the_event;

static _Thread_local void *stack[MAX_DEPTH];
static _Thread_local int depth;

void *only_context(void) { return &the_context; }

enum result cuDevicePrimaryCtxRetain(void **context, int device) { return ANSWER(context, only_context()); }

enum result cuDevicePrimaryCtxRelease_v2(int device) { return SUCCESS; }

enum result cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
    *flags = 0;
    return ANSWER(active, 1);
}

enum result cuCtxGetCurrent(void **context) { return ANSWER(context, depth ? stack[depth - 1] : NULL); }

enum result cuCtxPushCurrent_v2(void *context) {
    if (depth == MAX_DEPTH)
        return OUT_OF_MEMORY;
    stack[depth++] = context;
    return SUCCESS;
}

enum result cuCtxPopCurrent_v2(void **context) {
    if (!depth)
        return INVALID_CONTEXT;
    depth--;
    return context ? ANSWER(context, stack[depth]) : SUCCESS;
}

/* It replaces the top of the stack, and null removes it. */
enum result cuCtxSetCurrent(void *context) {
    if (depth)
        depth--;
    return context ? cuCtxPushCurrent_v2(context) : SUCCESS;
}

enum result cuCtxCreate_v2(void **context, unsigned flags, int device) {
    *context = only_context();
    return cuCtxPushCurrent_v2(*context);
}

enum result cuCtxCreate_v4(void **context, const void *parameters, unsigned flags, int device) {
    return cuCtxCreate_v2(context, flags, device);
}

enum result cuCtxDestroy_v2(void *context) { return cuCtxSetCurrent(NULL); }

enum result cuCtxGetDevice(int *device) { return depth ? ANSWER(device, 0) : INVALID_CONTEXT; }

/* libcufile may ask for the bare name and get this one, so the second argument cannot be trusted. */
enum result cuCtxGetDevice_v2(int *device, const void *context) { return ANSWER(device, 0); }

enum result cuCtxSynchronize(void) { return SUCCESS; }

enum result cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    return greatest ? ANSWER(greatest, -1) : SUCCESS;
}

enum result cuStreamCreate(void **stream, unsigned flags) { return ANSWER(stream, &the_stream); }

enum result cuStreamCreateWithPriority(void **stream, unsigned flags, int priority) {
    return cuStreamCreate(stream, flags);
}

enum result cuStreamSynchronize(void *stream) { return SUCCESS; }

enum result cuStreamDestroy_v2(void *stream) { return SUCCESS; }

enum result cuEventCreate(void **event, unsigned flags) { return ANSWER(event, &the_event); }

enum result cuEventRecord(void *event, void *stream) { return SUCCESS; }

enum result cuEventQuery(void *event) { return SUCCESS; }

enum result cuEventSynchronize(void *event) { return SUCCESS; }

enum result cuEventDestroy_v2(void *event) { return SUCCESS; }

enum result cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    return ANSWER(milliseconds, 1);
}

enum result cuEventElapsedTime_v2(float *milliseconds, void *start, void *end) {
    return cuEventElapsedTime(milliseconds, start, end);
}

/* The few types and numbers of the public CUDA driver API that the mock libcuda needs. They are declared
 * here so that the mock can be compiled and linted without NVIDIA's headers. */
#ifndef DRIVER_H
#define DRIVER_H

enum result {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    NOT_SUPPORTED = 801,
};

/* 1, or 0 in a scenario where CUDA sees no GPU. */
int gpu_count(void);

/* The context of the only GPU. Every context that the mock hands out is this one. */
void *only_context(void);

/* Stores a result for the caller, and succeeds. */
#define ANSWER(destination, value) (*(destination) = (value), SUCCESS)

#endif

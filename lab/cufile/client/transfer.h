/* Reads and writes through libcufile. Only transfer.c needs NVIDIA's headers. */
#ifndef TRANSFER_H
#define TRANSFER_H

#include <stdbool.h>
#include <stddef.h>

/* A series of equal requests on one file. */
struct transfer {
    const char *path;
    size_t request_size;
    int request_count;
    bool is_write;
    /* Submit the requests together, through the batch interface. */
    bool is_batch;
    /* Start each request a little past a block boundary. */
    bool is_unaligned;
    bool uses_host_memory;
    /* Leave the buffer unregistered, so that libcufile goes through its own bounce buffers on the GPU. */
    bool skips_registration;
    /* Open the file without O_DIRECT. */
    bool is_buffered;
};

/* Starts CUDA and opens the cuFile driver. Like all functions here, it prints why if it fails. */
bool open_driver(void);

void close_driver(void);

/* Does the I/O, and notes in the lab's journal how many bytes libcufile said that it moved. */
bool run_transfer(const struct transfer *transfer);

#endif

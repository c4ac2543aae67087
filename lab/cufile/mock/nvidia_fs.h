/* The mock of the nvidia-fs kernel module, as intercept.c calls it. */
#ifndef NVIDIA_FS_H
#define NVIDIA_FS_H

#include <stdio.h>

#define COUNTING_SWITCH "/sys/module/nvidia_fs/parameters/rw_stats_enabled"

/* Serves an ioctl on one of the module's devices, and returns as ioctl(2) does. */
int nvidia_fs_ioctl(unsigned long request, void *argument);

/* Prints /proc/driver/nvidia-fs/stats. */
void nvidia_fs_print_stats(FILE *out);

#endif

/* A STAND-IN for NVIDIA's gdsio, which checks that the driver is genuine and so refuses the mock.
 *
 * It takes the flags that `gdsdoctor collect --prove` passes, does that I/O through the real libcufile, and
 * prints a result line in gdsio's layout. Its error messages are its own, and not gdsio's. */
#include "transfer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Reads a size such as 64M. */
static size_t parse_size(const char *text) {
    static const char units[] = "KMG";
    char *end;
    size_t size = strtoul(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    return unit ? size << 10 * (unit - units + 1) : size;
}

/* Refuses what it cannot imitate, so that a change in the collector's test does not pass unnoticed. */
static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "gdsio (stand-in): only %s is imitated\n", what);
        exit(2);
    }
}

static struct transfer parse_flags(int count, char **words) {
    struct transfer transfer = {0};
    size_t total = 0;
    for (int flag; (flag = getopt(count, words, "f:s:i:I:d:w:x:")) != -1;) {
        require(flag != '?', "-f, -s, -i, -I, -d, -w and -x");
        require(flag != 'w' || atoi(optarg) == 1, "one thread");
        require(flag != 'd' || atoi(optarg) == 0, "GPU 0");
        require(flag != 'x' || atoi(optarg) == 0, "the direct transfer type");
        require(flag != 'I' || atoi(optarg) <= 1, "sequential I/O");
        if (flag == 'f')
            transfer.path = optarg;
        else if (flag == 's')
            total = parse_size(optarg);
        else if (flag == 'i')
            transfer.request_size = parse_size(optarg);
        else if (flag == 'I')
            transfer.is_write = atoi(optarg);
    }
    require(transfer.path && transfer.request_size && total, "a test with -f, -s and -i");
    transfer.request_count = transfer.request_size ? (int)(total / transfer.request_size) : 0;
    return transfer;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int count, char **words) {
    struct transfer transfer = parse_flags(count, words);
    if (!open_driver())
        return 1;
    double start = seconds_now();
    bool went_well = run_transfer(&transfer);
    double seconds = seconds_now() - start;
    close_driver();
    if (!went_well)
        return 1;
    size_t request_kib = transfer.request_size >> 10,
           total_kib = request_kib * (size_t)transfer.request_count;
    printf("IoType: %s XferType: GPUD Threads: 1 DataSetSize: %zu/%zu(KiB) IOSize: %zu(KiB) "
           "Throughput: %f GiB/sec, Avg_Latency: %f usecs ops: %d total_time %f secs\n",
           transfer.is_write ? "WRITE" : "READ", total_kib, total_kib, request_kib,
           (double)total_kib / (1 << 20) / seconds, seconds * 1e6 / transfer.request_count,
           transfer.request_count, seconds);
    return 0;
}

/* /proc/driver/nvidia-fs/stats, worked out from the journal each time that it is opened. */
#include "control.h"
#include "nvidia_fs.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum event { READS, WRITES, BATCHES, MAPS, EVENTS };

static const char *const EVENT_NAMES[EVENTS] = {"read", "write", "batch", "map"};

struct tally {
    long started, succeeded, failed, bytes;
};

/* Errors and mappings are counted even while the switch is off, as in the module. */
static void add(struct tally *tally, bool is_counted, long result) {
    tally->failed += result < 0;
    tally->started += is_counted;
    if (is_counted && result >= 0) {
        tally->succeeded++;
        tally->bytes += result;
    }
}

static void count(struct tally tallies[EVENTS]) {
    FILE *journal = fdopen(mock_open(MOCK_JOURNAL, O_RDONLY, 0), "r");
    if (!journal)
        abort();
    char source[32], name[96];
    long value;
    while (fscanf(journal, "%*d %31s %95s %ld", source, name, &value) == 3) {
        bool is_counted = !strcmp(source, "counted");
        if (!strcmp(name, "module-loaded"))
            memset(tallies, 0, EVENTS * sizeof *tallies);
        for (int event = 0; event < EVENTS; event++)
            if (!strcmp(name, EVENT_NAMES[event]) && (is_counted || !strcmp(source, "uncounted")))
                add(&tallies[event], is_counted || event == MAPS, value);
    }
    fclose(journal);
}

static void print_direction(FILE *out, const char *label, const char *unit, const struct tally *tally,
                            const char *ending) {
    if (!mock_number(COUNTING_SWITCH)) {
        fprintf(out, "%s\t\t\t\t: err=%ld io_state_err=0%s\n", label, tally->failed, ending);
        return;
    }
    fprintf(out, "%s\t\t\t\t: n=%ld ok=%ld err=%ld %s=%ld io_state_err=0%s\n", label, tally->started,
            tally->succeeded, tally->failed, unit, tally->bytes >> 20, ending);
    fprintf(out, "%s\t\t\t\t: Bandwidth(MiB/s)=0 Avg-Latency(usec)=0\n", label);
}

void nvidia_fs_print_stats(FILE *out) {
    struct tally tallies[EVENTS] = {0};
    count(tallies);
    const struct tally *batches = &tallies[BATCHES], *maps = &tallies[MAPS];
    bool is_counting = mock_number(COUNTING_SWITCH);

    fputs("GDS Version: 1.17.0.44 \nNVFS statistics(ver: 4.0)\nNVFS Driver(version: 2.28.2)\n", out);
    fputs("Mellanox PeerDirect Supported: False\n", out);
    fprintf(out, "IO stats: %s, peer IO stats: Disabled\n", is_counting ? "Enabled" : "Disabled");
    fputs("Logging level: info\n\nActive Shadow-Buffer (MiB): 0\nActive Process: 0\n", out);
    if (is_counting)
        fprintf(out, "Batches\t\t\t\t: n=%ld ok=%ld err=%ld Avg-Submit-Latency(usec)=0\n", batches->started,
                batches->succeeded, batches->failed);
    print_direction(out, "Reads", "readMiB", &tallies[READS], "");
    fputs("Sparse Reads\t\t        : n=0 io=0 holes=0 pages=0 \n", out);
    print_direction(out, "Writes", "writeMiB", &tallies[WRITES],
                    " pg-cache=0 pg-cache-fail=0 pg-cache-eio=0");
    fprintf(out, "Mmap\t\t\t\t: n=%1$ld ok=%1$ld err=0 munmap=%1$ld\n", maps->started);
    fprintf(out, "Bar1-map\t\t\t: n=%ld ok=%ld err=%ld free=%ld callbacks=0 active=0 delay-frees=0\n",
            maps->started, maps->succeeded, maps->failed, maps->succeeded);
    fputs("Error\t\t\t\t: cpu-gpu-pages=0 sg-ext=0 dma-map=0 dma-ref=0\n", out);
    fputs("Ops\t\t\t\t: Read=0 Write=0 BatchIO=0\n", out);
}

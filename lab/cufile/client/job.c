/* The application of a scenario.
 *
 *     job [--no-close] [--hold] [--batch | --unaligned | ...] (--write FILE | --read FILE)...
 *
 * A flag applies to the transfers after it. With --hold it prints a line when its I/O is done and waits for
 * SIGUSR1, because gds_stats can only look at a live process. */
#include "transfer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* libcufile submits a batch to nvidia-fs as one only if all of it lies in the first MiB of its buffer. */
enum { REQUEST_SIZE = 1 << 20, REQUEST_COUNT = 4, BATCH_REQUEST_SIZE = REQUEST_SIZE / REQUEST_COUNT };

struct job {
    struct transfer transfer;
    bool holds, skips_close;
};

static void set_flag(struct job *job, const char *name) {
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"--hold", &job->holds},
        {"--no-close", &job->skips_close},
        {"--batch", &job->transfer.is_batch},
        {"--unaligned", &job->transfer.is_unaligned},
        {"--host-memory", &job->transfer.uses_host_memory},
        {"--unregistered", &job->transfer.skips_registration},
        {"--buffered", &job->transfer.is_buffered},
    };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (!strcmp(name, flags[i].name)) {
            *flags[i].flag = true;
            return;
        }
    fprintf(stderr, "job: unknown flag %s\n", name);
    exit(2);
}

int main(int count, char **words) {
    /* Blocked before libcufile starts its threads, so that none of them takes the signal and dies of it. */
    sigset_t release;
    sigemptyset(&release);
    sigaddset(&release, SIGUSR1);
    sigprocmask(SIG_BLOCK, &release, NULL);

    struct job job = {.transfer = {.request_count = REQUEST_COUNT}};
    bool is_open = open_driver(), went_well = is_open;
    for (int i = 1; i < count; i++) {
        job.transfer.is_write = !strcmp(words[i], "--write");
        if (i + 1 < count && (job.transfer.is_write || !strcmp(words[i], "--read"))) {
            job.transfer.path = words[++i];
            job.transfer.request_size = job.transfer.is_batch ? BATCH_REQUEST_SIZE : REQUEST_SIZE;
            went_well &= is_open && run_transfer(&job.transfer);
        } else {
            set_flag(&job, words[i]);
        }
    }
    if (job.holds) {
        puts("holding");
        fflush(stdout);
        sigwaitinfo(&release, NULL);
    }
    if (is_open && !job.skips_close)
        close_driver();
    return !went_well;
}

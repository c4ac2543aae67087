/* See control.h. */
#include "control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int mock_open(const char *path, int flags, unsigned mode) {
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

long mock_number(const char *path) {
    int callers_errno = errno;
    char text[32] = "";
    int file = mock_open(path, O_RDONLY, 0);
    if (file >= 0) {
        if (read(file, text, sizeof text - 1) < 0)
            abort();
        close(file);
    }
    errno = callers_errno;
    return strtol(text, NULL, 0);
}

void mock_record(const char *source, const char *event, long value) {
    /* One short write to a file opened for appending is atomic, so threads need no lock. A record that is
     * lost would falsify the truth, so failure ends the process. */
    char line[160];
    int length = snprintf(line, sizeof line, "%d %s %s %ld\n", getpid(), source, event, value);
    int journal = mock_open(MOCK_JOURNAL, O_WRONLY | O_APPEND, 0);
    if (journal < 0 || write(journal, line, (size_t)length) != length)
        abort();
    close(journal);
}

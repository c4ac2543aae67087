/* How the lab steers the mocks, and how they report back. Both go through files under /mock, because a
 * scenario has many processes and the lab changes the state between them. */
#ifndef CONTROL_H
#define CONTROL_H

#define MOCK_JOURNAL "/mock/journal"

/* Opens a file without passing through the functions that intercept.c replaces. */
int mock_open(const char *path, int flags, unsigned mode);

/* The number in a file, or 0 if there is no such file. */
long mock_number(const char *path);

/* Appends "PID SOURCE EVENT VALUE" to the journal, which is the lab's record of what really happened. */
void mock_record(const char *source, const char *event, long value);

#endif

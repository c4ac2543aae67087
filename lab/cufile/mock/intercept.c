/* Preloaded into every process of the lab's machine, to stand in for the kernel where plain files cannot:
 * the ioctls of nvidia-fs, the files of /proc that change, a file system's type and the kernel's name. */
#include "control.h"
#include "nvidia_fs.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DEVICE_PREFIX "/dev/nvidia-fs"
#define STATS "/proc/driver/nvidia-fs/stats"
#define MODULES "/proc/driver/nvidia-fs/modules"

/* nvidia-fs looks for hooked storage drivers only while one of its devices is open. */
static bool has_opened_device;

static bool is_device(const char *path) { return !strncmp(path, DEVICE_PREFIX, strlen(DEVICE_PREFIX)); }

/* /proc is a plain directory here, and libcufile reopens files through /proc/PID/fd. */
__attribute__((constructor)) static void appear_in_proc(void) {
    int callers_errno = errno;
    char link[32], target[48];
    snprintf(link, sizeof link, "/proc/%d", getpid());
    snprintf(target, sizeof target, "/mock/proc/%d", getpid());
    if (symlink(target, link) && errno != EEXIST)
        abort();
    errno = callers_errno;
}

static int open_stats(void) {
    int file = memfd_create("stats", 0);
    FILE *out = fdopen(dup(file), "w");
    if (!out)
        abort();
    nvidia_fs_print_stats(out);
    fclose(out);
    lseek(file, 0, SEEK_SET);
    return file;
}

static bool is_stats(const char *path) { return !strcmp(path, STATS) && !access(STATS, F_OK); }

static const char *redirect(const char *path) {
    return has_opened_device && !strcmp(path, MODULES) ? "/mock/modules-while-open" : path;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    unsigned mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    if (is_stats(path) && (flags & O_ACCMODE) == O_RDONLY)
        return open_stats();
    /* A device cgroup refuses root too, and with EPERM, which no file mode can do. */
    if (is_device(path) && mock_number("/mock/devices-denied") && !access(path, F_OK)) {
        errno = EPERM;
        return -1;
    }
    int file = mock_open(redirect(path), flags, mode);
    has_opened_device |= file >= 0 && is_device(path);
    return file;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

/* The C library's streams do not pass through the `open` above. */
FILE *fopen(const char *path, const char *mode) {
    if (is_stats(path) && mode[0] == 'r')
        return fdopen(open_stats(), mode);
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    return next(redirect(path), mode);
}

FILE *fopen64(const char *path, const char *mode) __attribute__((alias("fopen")));

int ioctl(int file, unsigned long request, void *argument) {
    char link[48], path[64] = "";
    snprintf(link, sizeof link, "/mock/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && is_device(path))
        return nvidia_fs_ioctl(request, argument);
    return (int)syscall(SYS_ioctl, file, request, argument);
}

/* /data is a folder of the host's, which passes for whichever file system the scenario asks for. */
static void disguise(const struct stat *file, struct statfs *system) {
    struct stat data;
    if (!stat("/data", &data) && file->st_dev == data.st_dev)
        system->f_type = mock_number("/mock/data-magic");
    /* libcufile logs this, and it identifies the host's disk. */
    system->f_fsid = (fsid_t){{(int)file->st_dev, 0}};
}

int fstatfs(int file, struct statfs *system) {
    struct stat status;
    if (syscall(SYS_fstatfs, file, system) || fstat(file, &status))
        return -1;
    disguise(&status, system);
    return 0;
}

int statfs(const char *path, struct statfs *system) {
    struct stat status;
    if (syscall(SYS_statfs, path, system) || stat(path, &status))
        return -1;
    disguise(&status, system);
    return 0;
}

/* On a 64-bit machine the two structures are the same. */
int fstatfs64(int file, struct statfs64 *system) { return fstatfs(file, (struct statfs *)system); }

int statfs64(const char *path, struct statfs64 *system) { return statfs(path, (struct statfs *)system); }

/* The host's kernel would show in captures, and would change what gdsdoctor advises. */
int uname(struct utsname *names) {
    if (syscall(SYS_uname, names))
        return -1;
    strcpy(names->release, "6.8.0-mock");
    strcpy(names->version, "#1 SMP");
    return 0;
}

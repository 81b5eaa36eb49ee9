#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"

enum { NEW_FILE_MODE = 0666 };

static bool fits_path(int length) {
    if (length < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* A link's target is replaced, not the link. The time tells apart machines that share a folder. */
static bool choose_paths(atomic_file *file, const char *path) {
    static atomic_uint file_count;
    if (!realpath(path, file->path) && !fits_path(snprintf(file->path, PATH_MAX, "%s", path)))
        return false;
    return fits_path(snprintf(file->temporary_path, PATH_MAX, "%.*s.weft-%d-%u-%llx.tmp",
                              folder_length(file->path), file->path, getpid(),
                              atomic_fetch_add(&file_count, 1), (unsigned long long)monotonic_nanoseconds()));
}

/* An unnamed file leaves nothing behind if the process is killed, but not every file system has them. */
static int open_temporary(atomic_file *file) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(file->path), file->path);
    int descriptor = -1;
    if (access("/proc/thread-self/fd", X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    file->is_unnamed = descriptor >= 0;
    if (file->is_unnamed)
        return descriptor;
    return open(file->temporary_path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
}

static void remove_temporary(const atomic_file *file) {
    int error = errno;
    if (file->temporary_path[0])
        unlink(file->temporary_path);
    errno = error;
}

bool atomic_file_open(atomic_file *file, const char *path) {
    *file = (atomic_file){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = fopen(path, "we");
        return file->stream != NULL;
    }
    int descriptor = choose_paths(file, path) ? open_temporary(file) : -1;
    if (descriptor < 0)
        return false;
    if (exists)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    file->stream = fdopen(descriptor, "w");
    if (!file->stream) {
        close(descriptor);
        remove_temporary(file);
    }
    return file->stream != NULL;
}

static bool flush_and_name(const atomic_file *file) {
    if (fflush(file->stream) != 0)
        return false;
    if (ferror(file->stream)) {
        errno = errno ? errno : EIO;
        return false;
    }
    if (!file->is_unnamed)
        return true;
    char handle[48];
    snprintf(handle, sizeof handle, "/proc/thread-self/fd/%d", fileno(file->stream));
    return linkat(AT_FDCWD, handle, AT_FDCWD, file->temporary_path, AT_SYMLINK_FOLLOW) == 0;
}

bool atomic_file_commit(atomic_file *file) {
    if (!flush_and_name(file)) {
        atomic_file_discard(file);
        return false;
    }
    bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (closed && (!file->temporary_path[0] || rename(file->temporary_path, file->path) == 0))
        return true;
    remove_temporary(file);
    return false;
}

void atomic_file_discard(atomic_file *file) {
    if (!file->stream)
        return;
    int error = errno;
    fclose(file->stream);
    errno = error;
    file->stream = NULL;
    remove_temporary(file);
}

#include "module/compiler.h"

#include "core/cache.h"
#include "core/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_program(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0;
}

static bool search_path(const char *name, char path[PATH_MAX]) {
    const char *folders = secure_getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
        const int length = (int)strcspn(folders, ":");
        if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name) < PATH_MAX &&
            is_program(path))
            return true;
        folders += length;
    }
    return false;
}

/* Links are not followed, since a wrapper such as ccache goes by the name that it is called with. */
static bool add_program(weft_buffer *command, const char *name) {
    char found[PATH_MAX], folder[PATH_MAX];
    const char *path = strchr(name, '/') ? name : search_path(name, found) ? found : NULL;
    if (!path || !is_program(path))
        return false;
    if (path[0] != '/' && getcwd(folder, sizeof folder))
        weft_buffer_print(command, "%s/", folder);
    weft_buffer_add_word(command, "", path);
    return true;
}

static weft_status add_command(weft_buffer *command, const weft_buffer *words) {
    WEFT_TRY(weft_buffer_status(words));
    const char *word = weft_buffer_next_word(words, NULL);
    if (!word && (add_program(command, "cc") || add_program(command, "gcc") || add_program(command, "clang")))
        return WEFT_OK;
    if (!word)
        return weft_fail(
            WEFT_ERROR_UNAVAILABLE,
            "kernels need a C compiler, and there is none: install gcc or clang, or name one in CC");
    if (!add_program(command, word))
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "cannot find the C compiler '%s'", word);
    while ((word = weft_buffer_next_word(words, word)))
        weft_buffer_add_word(command, "", word);
    return WEFT_OK;
}

static void split_words(weft_buffer *words, const char *text) {
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        const size_t length = strcspn(text, " \t");
        weft_buffer_add(words, text, length);
        weft_buffer_add(words, "", 1);
        text += length;
    }
}

/* Any word may be the real compiler, as in "ccache gcc". */
static uint64_t identify(const weft_buffer *command) {
    uint64_t identity = weft_hash_bytes(0, command->bytes, command->length);
    for (const char *word = NULL; (word = weft_buffer_next_word(command, word));) {
        char found[PATH_MAX];
        struct stat about;
        if (stat(!strchr(word, '/') && search_path(word, found) ? found : word, &about) == 0)
            identity =
                weft_hash_bytes(identity, (int64_t[]){about.st_size, about.st_mtime}, 2 * sizeof(int64_t));
    }
    return identity;
}

weft_status weft_compiler_find(const char *const *given, weft_buffer *command, uint64_t *identity) {
    const char *from_environment = secure_getenv("CC");
    weft_buffer words = {0};
    if (given)
        weft_buffer_add_words(&words, given);
    else if (from_environment)
        split_words(&words, from_environment);
    const weft_status status = add_command(command, &words);
    weft_buffer_free(&words);
    WEFT_TRY(status);
    WEFT_TRY(weft_buffer_status(command));
    *identity = identify(command);
    return WEFT_OK;
}

/* The child gets no blocked signals from the calling thread, and waits for its own children as usual. */
static int spawn(char *const *arguments, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* A program that ignores SIGCHLD gets no status. The caller then learns of a failure by the missing result.
 */
static weft_status await(const char *program, pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status))
        return weft_fail(WEFT_ERROR_SYSTEM, "the C compiler '%s' was ended by signal %d", program,
                         WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return weft_fail(WEFT_ERROR_COMPILE, "the C compiler '%s' ended with status %d", program,
                         WEXITSTATUS(status));
    return WEFT_OK;
}

/* The output goes to a file in memory: a pipe would stay open in any child that another thread forks. */
static weft_status run(char *const *arguments, weft_buffer *output) {
    const int file = memfd_create("weft-compiler", MFD_CLOEXEC);
    pid_t child = 0;
    const int error = file < 0 ? errno : spawn(arguments, file, &child);
    const weft_status status = error ? weft_fail(WEFT_ERROR_SYSTEM, "cannot run the C compiler '%s': %s",
                                                 arguments[0], strerror(error))
                                     : await(arguments[0], child);
    if (file >= 0) {
        if (lseek(file, 0, SEEK_SET) == 0)
            (void)weft_buffer_read(output, file);
        close(file);
    }
    WEFT_TRY(weft_buffer_status(output));
    return status;
}

weft_status weft_compiler_run(const weft_buffer *command, weft_buffer *output) {
    WEFT_TRY(weft_buffer_status(command));
    char **arguments = weft_heap_allocate_array(command->length + 1, sizeof *arguments);
    if (!arguments)
        return WEFT_ERROR_MEMORY;
    size_t count = 0;
    for (const char *word = NULL; (word = weft_buffer_next_word(command, word));)
        arguments[count++] = (char *)word;
    const weft_status status = run(arguments, output);
    weft_heap_free((void *)arguments);
    return status;
}

#include "support/process.h"

#include "support/file.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t count_words(const char *const *words) {
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

static bool is_overridden(const char *setting, const char *const *overrides) {
    for (; overrides && *overrides; overrides++)
        if (strncmp(setting, *overrides, strcspn(*overrides, "=") + 1) == 0)
            return true;
    return false;
}

static const char **environment_with(const char *const *overrides) {
    size_t inherited = count_words((const char *const *)environ), count = count_words(overrides);
    const char **settings = calloc(inherited + count + 1, sizeof *settings);
    if (!settings)
        return NULL;
    for (size_t i = 0; i < count; i++)
        settings[i] = overrides[i];
    for (size_t i = 0; i < inherited; i++)
        if (!is_overridden(environ[i], overrides))
            settings[count++] = environ[i];
    return settings;
}

static int redirect(posix_spawn_file_actions_t *actions, FILE *stream, int descriptor) {
    if (!stream)
        return 0;
    fflush(stream);
    return posix_spawn_file_actions_adddup2(actions, fileno(stream), descriptor);
}

static int spawn(const char *const *words, const process_options *options, const char **settings,
                 pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = redirect(&actions, options->output, STDOUT_FILENO);
    if (!error)
        error = redirect(&actions, options->errors, STDERR_FILENO);
    if (!error && options->folder)
        error = posix_spawn_file_actions_addchdir_np(&actions, options->folder);
    if (!error)
        error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, (char *const *)settings);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

pid_t process_start(const char *const *words, const process_options *options) {
    process_options chosen = options ? *options : (process_options){0};
    const char **settings = environment_with(chosen.environment);
    if (!settings)
        return -1;
    pid_t child = -1;
    int error = spawn(words, &chosen, settings, &child);
    free(settings);
    errno = error;
    return error ? -1 : child;
}

int process_wait(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_run(const char *const *words, const process_options *options) {
    pid_t child = process_start(words, options);
    return child < 0 ? -1 : process_wait(child);
}

int process_capture(const char *const *words, const process_options *options, bool with_errors, char **text) {
    *text = NULL;
    process_options chosen = options ? *options : (process_options){0};
    chosen.output = tmpfile();
    if (!chosen.output)
        return -1;
    if (with_errors)
        chosen.errors = chosen.output;
    int status = process_run(words, &chosen);
    if (status >= 0) {
        rewind(chosen.output);
        *text = read_whole_stream(chosen.output, NULL);
    }
    int error = errno;
    fclose(chosen.output);
    errno = error;
    return *text ? status : -1;
}

bool find_beside_program(const char *relative, char path[PATH_MAX]) {
    char program[PATH_MAX], joined[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return false;
    return snprintf(joined, sizeof joined, "%s/%s", dirname(program), relative) < PATH_MAX &&
           realpath(joined, path);
}

bool find_plugin(const char *name, char path[PATH_MAX]) {
    const char *const folders[] = {WEFT_LIBRARIES_FROM_PROGRAMS, "../lib"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char relative[PATH_MAX];
        snprintf(relative, sizeof relative, "%s/%s", folders[i], name);
        if (find_beside_program(relative, path))
            return true;
    }
    return false;
}

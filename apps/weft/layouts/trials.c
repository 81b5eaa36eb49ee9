/* Building and running the combinations. */
#include "study.h"

#include "support/clock.h"
#include "support/file.h"
#include "support/process.h"
#include "support/progress.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = MAX_TABLES * sizeof "tiled-", FILE_PATH_BYTES = PATH_MAX + 32 };

/* What the commands of one combination are run with. */
typedef struct trial {
    const layout_study *study;
    const combination *chosen;
    progress_bar *bar;
    char name[NAME_BYTES];
    char folder[PATH_MAX];
} trial;

typedef struct output {
    char *text;
    size_t size;
} output;

#define trial_fail(current, ...) (progress_clear((current)->bar), layouts_fail(__VA_ARGS__))

static bool prepare_trial(trial *current, const combination *chosen) {
    current->chosen = chosen;
    char *end = current->name, path[FILE_PATH_BYTES];
    for (int table = 0; table < current->study->table_count; table++)
        end = stpcpy(stpcpy(end, table ? "-" : ""), layout_word(chosen->layouts[table]));
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%s", current->study->folder, current->name) >= PATH_MAX ||
        !make_folders(path) || !realpath(path, current->folder))
        return trial_fail(current, "cannot make the folder %s: %s", path, strerror(errno));
    return true;
}

static const char *file_path(const trial *current, const char *name, char path[FILE_PATH_BYTES]) {
    snprintf(path, FILE_PATH_BYTES, "%s/%s", current->folder, name);
    return path;
}

/* For free(); NULL without memory. */
static char *flags_setting(const trial *current) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    fputs("WEFT_LAYOUT_FLAGS=", stream);
    for (int table = 0; table < current->study->table_count; table++)
        fprintf(stream, "%s-DWEFT_LAYOUT_%s=%s", table ? " " : "", current->study->tables[table],
                weft_layout_name(current->chosen->layouts[table]));
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

static int run_shell(const trial *current, const char *command, bool logs_tables, process_options options) {
    char folder[FILE_PATH_BYTES], log[FILE_PATH_BYTES + 16];
    snprintf(folder, sizeof folder, "WEFT_LAYOUT_FOLDER=%s", current->folder);
    snprintf(log, sizeof log, "WEFT_TABLE_LOG=%s/tables.log", current->folder);
    char *flags = flags_setting(current);
    if (!flags)
        return -1;
    const char *environment[] = {flags, folder, logs_tables ? log : NULL, NULL};
    options.environment = environment;
    int status = process_run((const char *const[]){"sh", "-c", command, NULL}, &options);
    free(flags);
    return status;
}

/* Runs a command with its output in STEP.out and its errors in STEP.log. `printed` may be NULL. */
static bool run_step(const trial *current, const char *step, const char *command, bool logs_tables,
                     output *printed, double *seconds) {
    char out_path[FILE_PATH_BYTES], log_path[FILE_PATH_BYTES];
    snprintf(out_path, sizeof out_path, "%s/%s.out", current->folder, step);
    snprintf(log_path, sizeof log_path, "%s/%s.log", current->folder, step);
    FILE *errors = fopen(log_path, "we"), *out = printed ? fopen(out_path, "we") : errors;
    double start = monotonic_seconds();
    int status = errors && out ? run_shell(current, command, logs_tables,
                                           (process_options){.output = out, .errors = errors})
                               : -1;
    *seconds = monotonic_seconds() - start;
    int cause = errno;
    if (out && printed)
        fclose(out);
    if (errors)
        fclose(errors);
    if (status < 0)
        return trial_fail(current, "cannot run the %s command in %s: %s", step, current->folder,
                          strerror(cause));
    if (status != 0)
        return trial_fail(current, "the %s command ended with status %d for %s; see %s", step, status,
                          current->name, log_path);
    if (printed)
        printed->text = read_whole_file(out_path, &printed->size);
    return !printed || printed->text || trial_fail(current, "cannot read %s: %s", out_path, strerror(errno));
}

bool build_combinations(const layout_study *study) {
    progress_bar bar;
    progress_start(&bar, "building", study->combination_count);
    trial current = {.study = study, .bar = &bar};
    for (size_t index = 0; index < study->combination_count; index++) {
        double seconds = 0;
        if (!prepare_trial(&current, &study->combinations[index]) ||
            !run_step(&current, "build", study->build_command, false, NULL, &seconds))
            return false;
        progress_advance(&bar, 1);
    }
    progress_clear(&bar);
    printf("Built %zu combinations in %s.\n", study->combination_count, study->folder);
    fflush(stdout);
    return true;
}

/* Reads the last figure printed, and cuts every line that has one out of the output. */
static bool take_figure(const trial *current, output *printed, double *figure) {
    *figure = NAN;
    regmatch_t groups[2];
    for (char *line = printed->text; *line && regexec(&current->study->figure, line, 2, groups, 0) == 0;) {
        char *number = groups[1].rm_so < 0
                           ? NULL
                           : strndup(line + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so));
        char *number_end = NULL;
        *figure = number ? strtod(number, &number_end) : NAN;
        if (number && *number_end != '\0')
            *figure = NAN;
        free(number);
        char *start = line + groups[0].rm_so, *end = strchrnul(start, '\n');
        while (start > line && start[-1] != '\n')
            start--;
        end += *end == '\n';
        memmove(start, end, (size_t)(printed->text + printed->size - end) + 1);
        printed->size -= (size_t)(end - start);
        line = start;
    }
    return (isfinite(*figure) && *figure > 0) ||
           trial_fail(current, "found no positive number for '%s' in %s/time.out",
                      current->study->figure_pattern, current->folder);
}

/* The first output is kept as the reference. Takes `printed` over. */
static bool matches_reference(const trial *current, output *reference, output printed) {
    if (!reference->text) {
        *reference = printed;
        return true;
    }
    bool matches =
        printed.size == reference->size && memcmp(printed.text, reference->text, printed.size) == 0;
    free(printed.text);
    return matches ||
           trial_fail(current, "the output of %s differs from that of the first run; see %s/%s.out",
                      current->name, current->folder, current->study->check_command ? "check" : "time");
}

static bool run_timed(const trial *current, bool logs_tables, output *reference, double *figure) {
    const layout_study *study = current->study;
    output printed = {0};
    bool succeeded = run_step(current, "time", study->time_command, logs_tables, &printed, figure) &&
                     (!study->figure_pattern || take_figure(current, &printed, figure));
    if (succeeded && !study->check_command)
        return matches_reference(current, reference, printed);
    free(printed.text);
    return succeeded;
}

static bool log_shows_layout(const trial *current, const char *log, int table) {
    const char *name = current->study->tables[table],
               *wanted = weft_layout_name(current->chosen->layouts[table]);
    size_t length = strlen(name);
    bool is_used = false;
    for (const char *line = log; line && *line; line = strchrnul(line, '\n'), line += *line == '\n') {
        if (strncmp(line, name, length) != 0 || line[length] != ' ')
            continue;
        if (strncmp(line + length + 1, wanted, strlen(wanted)) == 0)
            return true;
        is_used = true;
    }
    return is_used
               ? trial_fail(current, "table '%s' is not %s in %s: pass $WEFT_LAYOUT_FLAGS to the compiler",
                            name, wanted, current->name)
               : trial_fail(current, "the program made no table called '%s'", name);
}

/* An untimed run, which also shows that the build took the layouts and that the output is the same. */
static bool verify(const trial *current, output *reference) {
    char path[FILE_PATH_BYTES];
    remove(file_path(current, "tables.log", path));
    double unused = 0;
    output printed = {0};
    if (current->study->check_command
            ? !run_step(current, "check", current->study->check_command, true, &printed, &unused) ||
                  !matches_reference(current, reference, printed)
            : !run_timed(current, true, reference, &unused))
        return false;
    char *log = read_whole_file(path, NULL);
    bool shows_all = true;
    for (int table = 0; shows_all && table < current->study->table_count; table++)
        shows_all = log_shows_layout(current, log, table);
    free(log);
    return shows_all;
}

/* A new order for each repeat keeps drift, and what the previous run left behind, from favouring anyone. */
static void shuffle(layout_study *study, uint64_t *state) {
    for (size_t last = study->combination_count - 1; last > 0; last--) {
        size_t other = layouts_random(state) % (last + 1);
        combination held = study->combinations[last];
        study->combinations[last] = study->combinations[other];
        study->combinations[other] = held;
    }
}

static bool run_all(layout_study *study, trial *current, output *reference) {
    for (size_t index = 0; index < study->combination_count; index++) {
        if (!prepare_trial(current, &study->combinations[index]) || !verify(current, reference))
            return false;
        progress_advance(current->bar, 1);
    }
    uint64_t state = study->seed;
    for (uint64_t repeat = 0; repeat < study->repeats; repeat++) {
        shuffle(study, &state);
        for (size_t index = 0; index < study->combination_count; index++) {
            combination *chosen = &study->combinations[index];
            if (!prepare_trial(current, chosen) ||
                !run_timed(current, false, reference, &chosen->figures[repeat]))
                return false;
            progress_advance(current->bar, 1);
        }
    }
    return true;
}

bool time_combinations(layout_study *study) {
    progress_bar bar;
    progress_start(&bar, "timing", study->combination_count * (study->repeats + 1));
    trial current = {.study = study, .bar = &bar};
    output reference = {0};
    bool succeeded = run_all(study, &current, &reference);
    progress_clear(&bar);
    if (succeeded && reference.size == 0)
        puts("The program printed nothing to compare, so its results are unchecked; see --check.");
    else if (succeeded)
        printf("The output (%zu bytes) is the same for every combination.\n", reference.size);
    free(reference.text);
    return succeeded;
}

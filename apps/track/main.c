#include "commands/commands.h"
#include "failure.h"
#include "ranks/ranks.h"
#include "track/base/array.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name, *usage, *purpose;
    track_command id;
    int (*function)(const track_options *options);
} command;

static const command commands[] = {
    {"run", "INPUT...", "Finds seeds, or tracks and vertices, in collider events.", TRACK_RUN,
     track_command_run},
    {"bench", "INPUT...", "Times the reconstruction of events that wait in memory.", TRACK_BENCH,
     track_command_bench},
    {"detector", "INPUT", "Shows the layers, errors, material and field that tracks would be found with.",
     TRACK_DESCRIBE, track_command_detector},
    {"simulate", "--out DIR", "Writes a detector and simulated events.", TRACK_SIMULATE,
     track_command_simulate},
};

static int show_overview(FILE *stream, int status) {
    fputs("usage: weft-track COMMAND [options]\n\n", stream);
    for (size_t i = 0; i < TRACK_COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %-10s %s\n", commands[i].name, commands[i].usage, commands[i].purpose);
    fputs("\n'weft-track COMMAND --help' lists a command's options, and --version shows the version.\n",
          stream);
    return status;
}

static int show_version(void) {
    puts("weft-track " WEFT_PROGRAM_VERSION);
    return TRACK_EXIT_OK;
}

static int show_help(const command *command) {
    printf("usage: weft-track %s %s [options]\n\n%s\n", command->name, command->usage, command->purpose);
    track_options_write_help(stdout, command->id);
    return TRACK_EXIT_OK;
}

static int run_on_ranks(const command *command, const track_options *options, bool is_parsed) {
    track_first_error parse_error = {0};
    if (!is_parsed)
        track_keep_first_error(&parse_error);
    if (!track_ranks_start()) {
        track_print_error();
        track_ranks_stop();
        return TRACK_EXIT_FAILED;
    }
    const int status = track_ranks_agree(track_check_first_error(&parse_error)) ? command->function(options)
                                                                                : TRACK_EXIT_USAGE;
    /* Once one rank has left with a failure, the launcher ends the rest. */
    (void)fflush(stdout);
    track_ranks_stop();
    return status;
}

static int run_command(const command *command, int count, char **words) {
    track_options options;
    const bool is_parsed = track_options_parse(&options, command->id, count, words);
    const int status = is_parsed && options.help      ? show_help(command)
                       : is_parsed && options.version ? show_version()
                                                      : run_on_ranks(command, &options, is_parsed);
    track_options_free(&options);
    return status;
}

static int dispatch(int count, char **words) {
    if (count < 2)
        return show_overview(stderr, TRACK_EXIT_USAGE);
    const char *name = words[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return show_overview(stdout, TRACK_EXIT_OK);
    if (strcmp(name, "--version") == 0)
        return show_version();
    for (size_t i = 0; i < TRACK_COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return run_command(&commands[i], count - 1, words + 1);
    track_set_error("unknown command '%s'", name);
    track_print_error();
    return show_overview(stderr, TRACK_EXIT_USAGE);
}

/*
 * Each event allocates tens of megabytes, and frees them. By default the C library gives them back to the
 * system, and the threads then queue up for their page faults.
 */
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    enum { MIB = 1 << 20 };
    (void)mallopt(M_MMAP_THRESHOLD, 32 * MIB);
    (void)mallopt(M_TRIM_THRESHOLD, 128 * MIB);
#endif
}

int main(int count, char **words) {
    /* A limit on the size of files is then a failed write, like a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    keep_freed_memory();
    /* CUDA otherwise shares 8 hardware queues among all streams, which then wait for each other. */
    (void)setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    int status = dispatch(count, words);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fputs("weft-track: cannot write to standard output\n", stderr);
    return TRACK_EXIT_FAILED;
}

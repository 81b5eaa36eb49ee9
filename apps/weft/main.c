#include "commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} command;

static const command commands[] = {
    {"devices", command_devices, "list the devices and why any is unavailable, or test one"},
    {"cc", command_cc, "compile a file of kernels for every device"},
    {"layouts", command_layouts, "find the fastest layouts for a program's tables"},
    {"profile", command_profile, "run a Weft or Kokkos program with the profiler"},
    {"compare", command_compare, "set two profiles, or two results of weft-track bench, side by side"},
    {0},
};

static void print_usage(FILE *stream) {
    fputs("usage: weft COMMAND [ARGUMENT...]\n\n", stream);
    for (const command *each = commands; each->name; each++)
        fprintf(stream, "  %-9s %s\n", each->name, each->summary);
    fputs("\nEach command takes --help and --version.\n", stream);
}

static int print_version(void) {
    puts("weft " WEFT_PROGRAM_VERSION);
    return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv) {
    if (strcmp(argv[0], "--version") == 0)
        return print_version();
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    for (const command *each = commands; each->name; each++)
        if (strcmp(argv[0], each->name) == 0)
            return argc > 1 && strcmp(argv[1], "--version") == 0 ? print_version() : each->run(argc, argv);
    fprintf(stderr, "weft: there is no command '%s'\n", argv[0]);
    print_usage(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("weft: cannot write the output");
        return EXIT_FAILURE;
    }
    return status;
}

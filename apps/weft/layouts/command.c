/* weft layouts: the command line. */
#include "commands.h"
#include "study.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: weft layouts [--build COMMAND] [--time COMMAND] [OPTION...] TABLE...\n\n"
    "Builds a program with each combination of layouts for the named tables, times them in turns, checks\n"
    "that the output never changes, and ranks them. Commands run in sh, with these variables:\n\n"
    "  WEFT_LAYOUT_FLAGS     compiler flags that choose the combination, for host code and kernels alike\n"
    "  WEFT_LAYOUT_FOLDER    a folder of its own, which is kept\n\n"
    "  --build COMMAND       builds one combination; leave it out to use earlier builds\n"
    "  --time COMMAND        the run to time; leave it out to build only\n"
    "  --check COMMAND       prints what must not change (default: what the timed run prints)\n"
    "  --figure REGEX        rank by the number in this pattern's first group, not by wall time;\n"
    "                        lines of the timed run that match it may change\n"
    "  --higher-is-better    for a figure such as a throughput\n"
    "  --layouts LIST        from soa,aos,tiled (default: all)\n"
    "  --repeats N           timed runs of each combination (default 5)\n"
    "  --max-combinations N  take a sample if there are more (default 27)\n"
    "  --seed N              for the sample and the order of runs (default 1)\n"
    "  --folder PATH         where the combinations' folders go (default build/layouts)\n"
    "  --json FILE           write the ranking and every figure there too\n";

static const struct option options[] = {
    {"build", required_argument, NULL, 'b'},
    {"time", required_argument, NULL, 't'},
    {"check", required_argument, NULL, 'c'},
    {"figure", required_argument, NULL, 'f'},
    {"layouts", required_argument, NULL, 'l'},
    {"higher-is-better", no_argument, NULL, 'H'},
    {"repeats", required_argument, NULL, 'r'},
    {"max-combinations", required_argument, NULL, 'm'},
    {"seed", required_argument, NULL, 's'},
    {"folder", required_argument, NULL, 'F'},
    {"json", required_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

bool layouts_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("weft layouts: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static bool read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                        uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && *end == '\0' && errno == 0 && *number >= least && *number <= most)
        return true;
    return layouts_fail("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least, most,
                        text);
}

static bool read_layouts(layout_study *study, const char *list) {
    bool chosen[WEFT_TILED + 1] = {0};
    for (const char *word = list;; word++) {
        size_t length = strcspn(word, ",");
        weft_layout layout = WEFT_SOA;
        while (layout <= WEFT_TILED &&
               (strlen(layout_word(layout)) != length || strncmp(word, layout_word(layout), length) != 0))
            layout++;
        if (layout > WEFT_TILED)
            return layouts_fail("'%.*s' is not soa, aos or tiled", (int)length, word);
        chosen[layout] = true;
        word += length;
        if (*word == '\0')
            break;
    }
    study->layout_count = 0;
    for (weft_layout layout = WEFT_SOA; layout <= WEFT_TILED; layout++)
        if (chosen[layout])
            study->layouts[study->layout_count++] = layout;
    return true;
}

static bool read_option(layout_study *study, int letter, const char *value) {
    switch (letter) {
    case 'b':
        study->build_command = value;
        return true;
    case 't':
        study->time_command = value;
        return true;
    case 'c':
        study->check_command = value;
        return true;
    case 'f':
        study->figure_pattern = value;
        return true;
    case 'H':
        study->higher_is_better = true;
        return true;
    case 'F':
        study->folder = value;
        return true;
    case 'j':
        study->json_path = value;
        return true;
    case 'l':
        return read_layouts(study, value);
    case 'r':
        return read_number("--repeats", value, 2, MAX_REPEATS, &study->repeats);
    case 'm':
        return read_number("--max-combinations", value, LAYOUT_COUNT, MAX_COMBINATIONS,
                           &study->max_combinations);
    case 's':
        return read_number("--seed", value, 0, UINT64_MAX, &study->seed);
    default:
        return layouts_fail("see --help");
    }
}

static bool is_identifier(const char *name) {
    if (*name == '\0' || isdigit((unsigned char)*name))
        return false;
    while (isalnum((unsigned char)*name) || *name == '_')
        name++;
    return *name == '\0';
}

static bool check_request(const layout_study *study) {
    if (!study->build_command && !study->time_command)
        return layouts_fail("give --build, --time or both; see --help");
    if (study->table_count < 1 || study->table_count > MAX_TABLES)
        return layouts_fail("name 1 to %d tables; see --help", MAX_TABLES);
    if (study->higher_is_better && !study->figure_pattern)
        return layouts_fail("--higher-is-better needs --figure");
    for (int table = 0; table < study->table_count; table++) {
        if (!is_identifier(study->tables[table]))
            return layouts_fail("'%s' cannot be the name of a table", study->tables[table]);
        for (int earlier = 0; earlier < table; earlier++)
            if (strcmp(study->tables[table], study->tables[earlier]) == 0)
                return layouts_fail("table '%s' is named twice", study->tables[table]);
    }
    return true;
}

static bool compile_figure(layout_study *study) {
    int error = regcomp(&study->figure, study->figure_pattern, REG_EXTENDED | REG_NEWLINE);
    if (error != 0) {
        char reason[128];
        regerror(error, &study->figure, reason, sizeof reason);
        return layouts_fail("--figure '%s': %s", study->figure_pattern, reason);
    }
    if (study->figure.re_nsub > 0)
        return true;
    regfree(&study->figure);
    return layouts_fail("--figure '%s' needs parentheses around the number", study->figure_pattern);
}

int command_layouts(int argc, char **argv) {
    layout_study study = {.folder = "build/layouts",
                          .layouts = {WEFT_SOA, WEFT_AOS, WEFT_TILED},
                          .layout_count = LAYOUT_COUNT,
                          .repeats = 5,
                          .max_combinations = 27,
                          .seed = 1};
    for (int letter; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (letter == 'h') {
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        }
        if (!read_option(&study, letter, optarg))
            return EXIT_USAGE;
    }
    study.tables = argv + optind;
    study.table_count = argc - optind;
    if (!check_request(&study) || (study.figure_pattern && !compile_figure(&study)))
        return EXIT_USAGE;

    bool succeeded = choose_combinations(&study) && (!study.build_command || build_combinations(&study)) &&
                     (!study.time_command || (time_combinations(&study) && report_ranking(&study)));
    if (study.figure_pattern)
        regfree(&study.figure);
    free(study.combinations);
    free(study.figures);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* weft compare: two profiles, or two results of weft-track bench, side by side. */
#include "commands.h"
#include "support/file.h"
#include "support/sheet.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef WEFT_HAS_JANSSON

#include "support/json.h"

static const char usage[] =
    "usage: weft compare A.json B.json\n\n"
    "Sets two files of `weft profile --json`, or of `weft-track bench --json`, side by side.\n"
    "Each ratio is B's figure over A's, with one standard error. It is marked * where it is\n"
    "more than two of those from 1. The error knows only the spread within each run.\n";

enum { NEWEST_VERSION = 1 };

typedef struct section {
    const char *key, *heading;
    const char *value, *deviation;
    const char *samples; /* without it, the deviation is taken as the error itself */
} section;

static const section profile_sections[] = {
    {"kernels", "kernel|count A|count B|mean A|mean B|B/A|", "mean_ns", "stddev_ns", "timed"},
    {"copies", "copy|count A|count B|mean A|mean B|B/A|", "mean_ns", "stddev_ns", "timed"},
    {"regions", "region|count A|count B|mean A|mean B|B/A|", "mean_ns", "stddev_ns", "timed"},
};
static const section bench_section = {"runs", "streams|events/s A|events/s B|B/A|", "events_per_s", "stddev",
                                      "intervals"};

static bool is_profile(const json_t *file) {
    return json_object_get(file, "kernels") != NULL;
}

static json_t *load(const char *path) {
    size_t size = 0;
    char *text = read_whole_file(path, &size);
    if (!text) {
        fprintf(stderr, "weft compare: cannot read %s: %s\n", path, strerror(errno));
        return NULL;
    }
    json_error_t fault;
    json_t *file = json_loadb(text, size, JSON_READING_FLAGS, &fault);
    free(text);
    if (!file)
        fprintf(stderr, "weft compare: %s is not JSON: see byte %d\n", path, fault.position);
    else if (!is_profile(file) && !json_object_get(file, "runs"))
        fprintf(stderr, "weft compare: %s is neither a profile nor a result of weft-track bench\n", path);
    else if (number_in(file, "version") > NEWEST_VERSION)
        fprintf(stderr, "weft compare: %s is of version %g, and the newest known is %d\n", path,
                number_in(file, "version"), NEWEST_VERSION);
    else
        return file;
    json_decref(file);
    return NULL;
}

static bool have_same_path(const json_t *a, const json_t *b) {
    const json_t *left = json_object_get(a, "path"), *right = json_object_get(b, "path");
    return json_array_size(left) + json_array_size(right) == 0 || json_equal(left, right);
}

static bool have_same_name(const json_t *a, const json_t *b) {
    if (json_object_get(a, "streams"))
        return number_in(a, "streams") == number_in(b, "streams");
    return strcmp(text_in(a, "name"), text_in(b, "name")) == 0 && have_same_path(a, b);
}

static size_t count_namesakes(const json_t *list, const json_t *row) {
    size_t count = 0;
    FOR_EACH_ELEMENT(other, list) {
        count += have_same_name(row, other);
    }
    return count;
}

/* The device must agree only where a name alone is ambiguous, so that two devices can be compared. */
static const json_t *find_partner(const json_t *row, const json_t *own_list, const json_t *other_list) {
    bool is_ambiguous = count_namesakes(own_list, row) > 1 || count_namesakes(other_list, row) > 1;
    FOR_EACH_ELEMENT(other, other_list) {
        if (have_same_name(row, other) &&
            (!is_ambiguous || strcmp(text_in(row, "device"), text_in(other, "device")) == 0))
            return other;
    }
    return NULL;
}

static double relative_error(const section *part, const json_t *row) {
    double samples = number_in(row, part->samples);
    if (samples < 2)
        return NAN;
    return number_in(row, part->deviation) / sqrt(isnan(samples) ? 1 : samples) / number_in(row, part->value);
}

static void add_number(sheet *table, const char *key, int decimals, const json_t *row) {
    if (isnan(number_in(row, key)))
        sheet_add(table, "-");
    else
        sheet_add(table, "%.*f", decimals, number_in(row, key));
}

static void add_ratio(sheet *table, const section *part, const json_t *a, const json_t *b) {
    double ratio = number_in(b, part->value) / number_in(a, part->value);
    double error = ratio * hypot(relative_error(part, a), relative_error(part, b));
    if (!a || !b)
        sheet_add(table, "only in %s", a ? "A" : "B");
    else if (!isfinite(ratio))
        sheet_add(table, "-");
    else if (!isfinite(error))
        sheet_add(table, "%.3f +- ?", ratio);
    else
        sheet_add(table, "%.3f +- %.3f%s", ratio, error, fabs(ratio - 1) > 2 * error ? " *" : "  ");
}

static void add_name(sheet *table, const json_t *row, bool needs_device) {
    const size_t steps = json_array_size(json_object_get(row, "path"));
    sheet_add(table, "%s%s%s", text_in(row, "name"), needs_device ? " on " : "",
              needs_device ? text_in(row, "device") : "");
    sheet_indent(table, steps ? (unsigned)steps - 1 : 0);
}

static void add_row(sheet *table, const section *part, const json_t *a, const json_t *b,
                    const json_t *own_list) {
    const json_t *either = a ? a : b;
    if (part == &bench_section) {
        add_number(table, "streams", 0, either);
        add_number(table, part->value, 1, a);
        add_number(table, part->value, 1, b);
    } else {
        add_name(table, either, count_namesakes(own_list, either) > 1);
        add_number(table, "count", 0, a);
        add_number(table, "count", 0, b);
        sheet_add_nanoseconds(table, number_in(a, part->value));
        sheet_add_nanoseconds(table, number_in(b, part->value));
    }
    add_ratio(table, part, a, b);
    sheet_end_row(table);
}

static void print_section(const section *part, const json_t *file_a, const json_t *file_b) {
    const json_t *list_a = json_object_get(file_a, part->key), *list_b = json_object_get(file_b, part->key);
    sheet table = {0};
    sheet_add_all(&table, part->heading);
    sheet_end_row(&table);
    FOR_EACH_ELEMENT(a, list_a) {
        add_row(&table, part, a, find_partner(a, list_a, list_b), list_a);
    }
    FOR_EACH_ELEMENT(b, list_b) {
        if (!find_partner(b, list_b, list_a))
            add_row(&table, part, NULL, b, list_b);
    }
    if (sheet_has_rows(&table)) {
        putchar('\n');
        sheet_write_text(stdout, &table);
    }
    sheet_free(&table);
}

static void print_source(char letter, const char *path, const json_t *file) {
    printf("%c: %s (", letter, path);
    write_plain_text(stdout, text_in(file, is_profile(file) ? "program" : "device"));
    puts(")");
}

static void warn_of_other_work(const json_t *a, const json_t *b) {
    static const char *const nouns[] = {"seeds", "tracks"}, *const keys[] = {"seeds_per_event",
                                                                             "tracks_per_event"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const double in_a = number_in(first_in(a, "runs"), keys[i]),
                     in_b = number_in(first_in(b, "runs"), keys[i]);
        if (fabs(in_a - in_b) > 0 || isnan(in_a) != isnan(in_b))
            printf("\nNote: the two did different work: %g and %g %s an event.\n", isnan(in_a) ? 0 : in_a,
                   isnan(in_b) ? 0 : in_b, nouns[i]);
    }
}

static bool compare(char **paths, const json_t *a, const json_t *b) {
    if (is_profile(a) != is_profile(b)) {
        fputs("weft compare: one file is a profile, and the other a result of weft-track bench\n", stderr);
        return false;
    }
    print_source('A', paths[0], a);
    print_source('B', paths[1], b);
    for (size_t i = 0; i < sizeof profile_sections / sizeof *profile_sections; i++)
        print_section(&profile_sections[i], a, b);
    print_section(&bench_section, a, b);
    warn_of_other_work(a, b);
    return true;
}

int command_compare(int argc, char **argv) {
    bool wants_help = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
    if (argc != 3) {
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    json_t *a = load(argv[1]), *b = a ? load(argv[2]) : NULL;
    bool is_compared = b && compare(argv + 1, a, b);
    json_decref(a);
    json_decref(b);
    return is_compared ? EXIT_SUCCESS : EXIT_FAILURE;
}

#else

int command_compare(int argc, char **argv) {
    (void)argc, (void)argv;
    fputs("weft compare: this build cannot read JSON; install libjansson-dev, and build again\n", stderr);
    return EXIT_FAILURE;
}

#endif

/* weft compare: two profiles, or two results of weft-track bench, side by side. */
#include "commands.h"
#include "support/file.h"
#include "support/json.h"
#include "support/sheet.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static bool is_profile(const json *file) {
    return json_member(file, "kernels") != NULL;
}

static json *load(const char *path) {
    size_t size = 0, offset = 0;
    char *text = read_whole_file(path, &size);
    if (!text) {
        fprintf(stderr, "weft compare: cannot read %s: %s\n", path, strerror(errno));
        return NULL;
    }
    json *file = json_parse(text, size, &offset);
    free(text);
    if (!file)
        fprintf(stderr, "weft compare: %s is not JSON: see byte %zu\n", path, offset);
    else if (!is_profile(file) && !json_member(file, "runs"))
        fprintf(stderr, "weft compare: %s is neither a profile nor a result of weft-track bench\n", path);
    else if (json_number(file, "version") > NEWEST_VERSION)
        fprintf(stderr, "weft compare: %s is of version %g, and the newest known is %d\n", path,
                json_number(file, "version"), NEWEST_VERSION);
    else
        return file;
    json_free(file);
    return NULL;
}

static bool have_same_path(const json *a, const json *b) {
    const json *left = json_elements(a, "path"), *right = json_elements(b, "path");
    for (; left && right; left = left->next, right = right->next)
        if (!left->text || !right->text || strcmp(left->text, right->text) != 0)
            return false;
    return !left && !right;
}

static bool have_same_name(const json *a, const json *b) {
    if (json_member(a, "streams"))
        return json_number(a, "streams") == json_number(b, "streams");
    return strcmp(json_text(a, "name"), json_text(b, "name")) == 0 && have_same_path(a, b);
}

static size_t count_namesakes(const json *list, const json *row) {
    size_t count = 0;
    for (; list; list = list->next)
        count += have_same_name(row, list);
    return count;
}

/* The device must agree only where a name alone is ambiguous, so that two devices can be compared. */
static const json *find_partner(const json *row, const json *own_list, const json *other_list) {
    bool is_ambiguous = count_namesakes(own_list, row) > 1 || count_namesakes(other_list, row) > 1;
    for (const json *other = other_list; other; other = other->next)
        if (have_same_name(row, other) &&
            (!is_ambiguous || strcmp(json_text(row, "device"), json_text(other, "device")) == 0))
            return other;
    return NULL;
}

static double relative_error(const section *part, const json *row) {
    double samples = json_number(row, part->samples);
    if (samples < 2)
        return NAN;
    return json_number(row, part->deviation) / sqrt(isnan(samples) ? 1 : samples) /
           json_number(row, part->value);
}

static void add_number(sheet *table, const char *key, int decimals, const json *row) {
    if (isnan(json_number(row, key)))
        sheet_add(table, "-");
    else
        sheet_add(table, "%.*f", decimals, json_number(row, key));
}

static void add_ratio(sheet *table, const section *part, const json *a, const json *b) {
    double ratio = json_number(b, part->value) / json_number(a, part->value);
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

static void add_name(sheet *table, const json *row, bool needs_device) {
    unsigned depth = 0;
    for (const json *step = json_elements(row, "path"); step && step->next; step = step->next)
        depth++;
    sheet_add(table, "%s%s%s", json_text(row, "name"), needs_device ? " on " : "",
              needs_device ? json_text(row, "device") : "");
    sheet_indent(table, depth);
}

static void add_row(sheet *table, const section *part, const json *a, const json *b, const json *own_list) {
    const json *either = a ? a : b;
    if (part == &bench_section) {
        add_number(table, "streams", 0, either);
        add_number(table, part->value, 1, a);
        add_number(table, part->value, 1, b);
    } else {
        add_name(table, either, count_namesakes(own_list, either) > 1);
        add_number(table, "count", 0, a);
        add_number(table, "count", 0, b);
        sheet_add_nanoseconds(table, json_number(a, part->value));
        sheet_add_nanoseconds(table, json_number(b, part->value));
    }
    add_ratio(table, part, a, b);
    sheet_end_row(table);
}

static void print_section(const section *part, const json *file_a, const json *file_b) {
    const json *list_a = json_elements(file_a, part->key), *list_b = json_elements(file_b, part->key);
    sheet table = {0};
    sheet_add_all(&table, part->heading);
    sheet_end_row(&table);
    for (const json *a = list_a; a; a = a->next)
        add_row(&table, part, a, find_partner(a, list_a, list_b), list_a);
    for (const json *b = list_b; b; b = b->next)
        if (!find_partner(b, list_b, list_a))
            add_row(&table, part, NULL, b, list_b);
    if (sheet_has_rows(&table)) {
        putchar('\n');
        sheet_write_text(stdout, &table);
    }
    sheet_free(&table);
}

static void print_source(char letter, const char *path, const json *file) {
    printf("%c: %s (", letter, path);
    write_plain_text(stdout, json_text(file, is_profile(file) ? "program" : "device"));
    puts(")");
}

static void warn_of_other_work(const json *a, const json *b) {
    double seeds_a = json_number(json_elements(a, "runs"), "seeds_per_event");
    double seeds_b = json_number(json_elements(b, "runs"), "seeds_per_event");
    if (fabs(seeds_a - seeds_b) > 0)
        printf("\nNote: the two did different work: %g and %g seeds an event.\n", seeds_a, seeds_b);
}

static bool compare(char **paths, const json *a, const json *b) {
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
    json *a = load(argv[1]), *b = a ? load(argv[2]) : NULL;
    bool is_compared = b && compare(argv + 1, a, b);
    json_free(a);
    json_free(b);
    return is_compared ? EXIT_SUCCESS : EXIT_FAILURE;
}

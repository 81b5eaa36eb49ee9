/* Ranking the combinations, as a table and as JSON. */
#include "study.h"

#include "support/escape.h"
#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1, BAR_WIDTH = 30, MIN_COLUMN_WIDTH = sizeof "tiled" - 1 };

/* Student's t for 95% on both sides. Beyond the table, the expansion around the normal's is within 0.3%. */
static double t_factor(uint64_t freedom) {
    static const double factors[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
    if (freedom <= sizeof factors / sizeof *factors)
        return factors[freedom - 1];
    return 1.96 + 2.372 / (double)freedom + 2.823 / (double)(freedom * freedom);
}

static void summarise(combination *chosen, uint64_t repeats) {
    double sum = 0, squares = 0;
    for (uint64_t repeat = 0; repeat < repeats; repeat++)
        sum += chosen->figures[repeat];
    chosen->mean = sum / (double)repeats;
    for (uint64_t repeat = 0; repeat < repeats; repeat++)
        squares += (chosen->figures[repeat] - chosen->mean) * (chosen->figures[repeat] - chosen->mean);
    chosen->margin = t_factor(repeats - 1) * sqrt(squares / (double)(repeats - 1) / (double)repeats);
}

static int compare_means(const void *left, const void *right, void *study) {
    const combination *first = left, *second = right;
    int order = (first->mean > second->mean) - (first->mean < second->mean);
    if (order == 0)
        return memcmp(first->layouts, second->layouts, sizeof first->layouts);
    return ((const layout_study *)study)->higher_is_better ? -order : order;
}

static double cost_ratio(const layout_study *study, const combination *chosen) {
    double ratio = chosen->mean / study->combinations[0].mean;
    return study->higher_is_better ? 1 / ratio : ratio;
}

static bool is_tied_with_best(const layout_study *study, const combination *chosen) {
    const combination *best = &study->combinations[0];
    return fabs(chosen->mean - best->mean) <= hypot(chosen->margin, best->margin);
}

static int bar_position(double value, double low, double high) {
    return high > low ? (int)lround((value - low) / (high - low) * (BAR_WIDTH - 1)) : 0;
}

static void print_error_bar(const layout_study *study, const combination *chosen) {
    double low = INFINITY, high = -INFINITY;
    for (const combination *each = study->combinations; each < study->combinations + study->combination_count;
         each++) {
        low = fmin(low, each->mean - each->margin);
        high = fmax(high, each->mean + each->margin);
    }
    int from = bar_position(chosen->mean - chosen->margin, low, high),
        middle = bar_position(chosen->mean, low, high);
    for (int place = 0; place <= bar_position(chosen->mean + chosen->margin, low, high); place++)
        putchar(place == middle ? 'o' : place >= from ? '-' : ' ');
    putchar('\n');
}

static int column_width(const char *table) {
    return strlen(table) > MIN_COLUMN_WIDTH ? (int)strlen(table) : MIN_COLUMN_WIDTH;
}

static void print_ranking(const layout_study *study) {
    printf("\nrank ");
    for (int table = 0; table < study->table_count; table++)
        printf(" %-*s", column_width(study->tables[table]), study->tables[table]);
    printf(" %11s %10s %7s\n", study->figure_pattern ? "figure" : "seconds", "+-95%", "cost");
    for (size_t rank = 0; rank < study->combination_count; rank++) {
        const combination *chosen = &study->combinations[rank];
        printf("%4zu%c", rank + 1, is_tied_with_best(study, chosen) ? '*' : ' ');
        for (int table = 0; table < study->table_count; table++)
            printf(" %-*s", column_width(study->tables[table]), layout_word(chosen->layouts[table]));
        printf(" %11.5g %10.2g %7.3f  ", chosen->mean, chosen->margin, cost_ratio(study, chosen));
        print_error_bar(study, chosen);
    }
    printf("\nMeans of %" PRIu64 " runs; * cannot be told from the best.\nBest:", study->repeats);
    for (int table = 0; table < study->table_count; table++)
        printf(" -DWEFT_LAYOUT_%s=%s", study->tables[table],
               weft_layout_name(study->combinations[0].layouts[table]));
    putchar('\n');
}

static void write_combination(FILE *stream, const layout_study *study, const combination *chosen) {
    fputs("  {\"layouts\": {", stream);
    for (int table = 0; table < study->table_count; table++) {
        fputs(table ? ", " : "", stream);
        write_json_string(stream, study->tables[table]);
        fprintf(stream, ": \"%s\"", layout_word(chosen->layouts[table]));
    }
    fprintf(stream,
            "}, \"mean\": %.9g, \"margin\": %.9g, \"cost\": %.6g, \"tied_with_best\": %s, \"figures\": [",
            chosen->mean, chosen->margin, cost_ratio(study, chosen),
            is_tied_with_best(study, chosen) ? "true" : "false");
    for (uint64_t repeat = 0; repeat < study->repeats; repeat++)
        fprintf(stream, "%s%.9g", repeat ? ", " : "", chosen->figures[repeat]);
    fputs("]}", stream);
}

static bool write_json(const layout_study *study) {
    atomic_file file;
    if (!atomic_file_open(&file, study->json_path))
        return false;
    fprintf(file.stream, "{\"version\": %d, \"command\": ", REPORT_VERSION);
    write_json_string(file.stream, study->time_command);
    fprintf(file.stream,
            ", \"higher_is_better\": %s, \"possible_combinations\": %" PRIu64 ", \"ranking\": [\n",
            study->higher_is_better ? "true" : "false", study->possible_count);
    for (size_t rank = 0; rank < study->combination_count; rank++) {
        fputs(rank ? ",\n" : "", file.stream);
        write_combination(file.stream, study, &study->combinations[rank]);
    }
    fputs("\n]}\n", file.stream);
    return atomic_file_commit(&file);
}

bool report_ranking(layout_study *study) {
    for (size_t index = 0; index < study->combination_count; index++)
        summarise(&study->combinations[index], study->repeats);
    qsort_r(study->combinations, study->combination_count, sizeof *study->combinations, compare_means, study);
    print_ranking(study);
    return !study->json_path || write_json(study) ||
           layouts_fail("cannot write %s: %s", study->json_path, strerror(errno));
}

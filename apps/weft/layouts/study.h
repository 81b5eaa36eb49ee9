/* A study of layouts: what was asked for, the combinations chosen, and their figures. */
#ifndef WEFT_APPS_LAYOUTS_STUDY_H
#define WEFT_APPS_LAYOUTS_STUDY_H

#include <regex.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <weft/table.h>

enum { MAX_TABLES = 32, LAYOUT_COUNT = 3, MAX_REPEATS = 1000, MAX_COMBINATIONS = 10000 };

typedef struct combination {
    weft_layout layouts[MAX_TABLES];
    double *figures;     /* one for each repeat */
    double mean, margin; /* the margin is half of the mean's 95% confidence interval */
} combination;

typedef struct layout_study {
    const char *build_command, *time_command, *check_command; /* for sh; any may be NULL */
    const char *folder, *json_path;
    const char *figure_pattern;
    regex_t figure; /* compiled, if there is a pattern */
    bool higher_is_better;
    char *const *tables;
    int table_count;
    weft_layout layouts[LAYOUT_COUNT];
    int layout_count;
    uint64_t repeats, max_combinations, seed;

    uint64_t possible_count;
    combination *combinations;
    size_t combination_count;
    double *figures;
} layout_study;

/* "soa", "aos" or "tiled". */
const char *layout_word(weft_layout layout);

/* Says on standard error what went wrong, and gives false. */
bool layouts_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The next of a seeded sequence. */
uint64_t layouts_random(uint64_t *state);

/* The steps, in order. One that fails says why. */
bool choose_combinations(layout_study *study);
bool build_combinations(const layout_study *study);
bool time_combinations(layout_study *study);
bool report_ranking(layout_study *study);

#endif

/* For tests that run the profiler and read its files. */
#ifndef WEFT_TESTS_TOOLS_PROFILING_H
#define WEFT_TESTS_TOOLS_PROFILING_H

#include "harness/scratch.h"
#include "support/json.h"

extern const char weft_subject[];
/* A setting for `env`. */
extern const char with_kokkos_tool[];

/* The file's contents, valid until the next call. */
const json_t *load_json(const char *path);

/* The element of the list `key` whose `field` is `text`. The test fails if there is none. */
const json_t *find_by(const json_t *object, const char *key, const char *field, const char *text);
size_t count_elements(const json_t *object, const char *key);
bool has_note(const json_t *profile, const char *words);
double counter_of(const json_t *row, const char *name);

#define assert_between(value, least, most) expect_between(value, least, most, #value, __FILE__, __LINE__)
#define assert_number(object, key, expected) assert_between(number_in(object, key), expected, expected)
void expect_between(double value, double least, double most, const char *what, const char *file, int line);

/* Checks the kernel "uneven" and the region "work" of p.json against what the workers printed. */
void expect_uneven_rows(const char *output, double spare_faults);

/* Skips the test unless this subject was built. */
void require_subject(const char *path, const char *needs);

/* Skips the test, with the profile's reason, unless it has this counter. */
void require_counter(const json_t *profile, const char *name);

#endif

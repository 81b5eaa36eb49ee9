/* For tests of programs and files: an empty folder to work in, and a way to run a command. */
#ifndef WEFT_TESTS_SUPPORT_SCRATCH_H
#define WEFT_TESTS_SUPPORT_SCRATCH_H

#include "harness/test.h"

/* Like cmocka_unit_test, but the test runs in a new folder, which is removed afterwards. */
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

void scratch_write(const char *path, const char *text);

/* The file's text, valid until the next call of this or of scratch_run. */
const char *scratch_read(const char *path);

/* The number of entries in a folder, hidden ones included. */
size_t scratch_count(const char *folder);

/* Runs a command, fails the test unless it exits with `status`, and returns its output and errors. */
#define scratch_run(status, ...) scratch_run_words(status, (const char *const[]){__VA_ARGS__, NULL})
const char *scratch_run_words(int status, const char *const *words);

#endif

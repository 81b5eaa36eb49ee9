/* For the tests of `weft cc`. */
#ifndef WEFT_TESTS_CC_FIXTURE_H
#define WEFT_TESTS_CC_FIXTURE_H

#include "harness/scratch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WEFT_CC getenv("WEFT"), "cc"
#define ONE_TARGET "--targets=serial,baseline"

/* Writes a kernel `set`, with the argument `float *x`. `preamble` is on line 2, and `statement` on line 6. */
void write_kernel(const char *path, const char *preamble, const char *statement);

size_t count_in(const char *text, const char *words);

/* Sets `option` to the one that names this build's nvcc. */
void use_nvcc_or_skip(char option[PATH_MAX]);

bool has_clang(void);

#endif

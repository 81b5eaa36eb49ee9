/* What the forms in plain C share. */
#ifndef WEFT_BENCH_PROGRAMS_PLAIN_H
#define WEFT_BENCH_PROGRAMS_PLAIN_H

#include "programs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BASELINE_FUNCTION static inline __attribute__((always_inline))
#ifdef BENCH_SANITIZED
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

#endif

/*
 * A second weft-bench that sets up the same case, and then times a call whenever the first asks. A tool
 * cannot be unloaded, so this is how a run with one takes turns with a run that has none.
 */
#ifndef WEFT_BENCH_TOOLS_TWIN_H
#define WEFT_BENCH_TOOLS_TWIN_H

#include "bench.h"

#include <sys/types.h>

typedef struct twin {
    pid_t process;
    int socket;
} twin;

twin twin_start(const char *group, const char *case_name);
/* The seconds that one call took in the twin. */
double twin_time_call(const twin *other);
void twin_stop(const twin *other);

bool twin_is_this_process(void);
/* In the twin: times calls until the first process stops it, and then ends the program. */
_Noreturn void twin_serve(bench_function *function, void *context);

#endif

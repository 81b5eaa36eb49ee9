/* A command of the check device, as those who run and watch it see it. */
#ifndef WEFT_BACKENDS_CHECK_WORK_H
#define WEFT_BACKENDS_CHECK_WORK_H

#include "order.h"
#include <weft/launch.h>

enum { WEFT_CHECK_MOST_LANES = 1024, WEFT_CHECK_MOST_SHARED_BYTES = 48 * 1024 };

typedef struct weft_check_work {
    uint64_t number; /* commands are numbered from 1 as they are queued */
    unsigned chain;
    /* What the command follows. It grows if the command acquires what another launch has released. */
    weft_check_clock past;

    /* Only for a launch. */
    const weft_kernel *kernel;
    weft_cpu_entry *entry; /* the one that is not watched */
    const void *arguments;
    weft_cpu_launch shape;
} weft_check_work;

#endif

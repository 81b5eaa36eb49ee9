/*
 * The counters of one thread, readable from any.
 *
 * PAPI says which events a name stands for, and the kernel counts them. PAPI's own event sets would not do:
 * they cannot attach to another thread where there are no hardware counters, and do not say for how long they
 * ran.
 */
#ifndef WEFT_PROFILE_COUNTERS_H
#define WEFT_PROFILE_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    CPU_TIME,
    PAGE_FAULTS,
    FIRST_CHOSEN_COUNTER,
    MAX_NAMED_COUNTERS = FIRST_CHOSEN_COUNTER + 32,
    MAX_TERMS = 8
};
/* After the named counters come the parts of those that were split. */
enum { MAX_COUNTERS = MAX_NAMED_COUNTERS + 2 * MAX_TERMS };

typedef struct counter {
    char name[128];
    char reason[256]; /* why it cannot be had, or "" */
    size_t term_count;
    size_t first_part; /* if it was split, the counter of its first term; otherwise 0 */
    bool is_part;
    double factors[MAX_TERMS]; /* it is the sum of its events, each times its factor */
    _Alignas(
        8) char events[MAX_TERMS][256]; /* each a perf_event_attr; libpfm and Linux both define that struct */
} counter;

extern counter counters[MAX_COUNTERS];
extern size_t counter_count;

/* A counter ran for `running` of the `enabled` nanoseconds in which it was wanted. */
typedef struct reading {
    double value;
    uint64_t enabled, running;
} reading;

typedef struct counter_files {
    pid_t tid;
    int status_file; /* opened when another thread first asks for page faults */
    int events[MAX_COUNTERS][MAX_TERMS];
} counter_files;

/* Sets up `counters` from a list of names with commas between. Takes NULL. */
void counters_choose(const char *list);

/* The counters that the user knows of, which come first. */
size_t counters_named_count(void);

/* Gives each event of a counter a counter of its own, so that they can take turns on the hardware. */
void counter_split(counter *self);

/* What Linux says of the processor's counting units. */
typedef struct counting_hardware {
    bool exists;
    bool is_hybrid; /* performance and efficiency cores, each with their own events */
} counting_hardware;

#define COUNTING_UNITS_FOLDER "/sys/bus/event_source/devices"
counting_hardware counting_hardware_in(const char *folder);

void counters_open(counter_files *files, pid_t tid);
void counters_close(counter_files *files);

/* Brings `readings` up to date. Returns false, changing nothing, if the thread has gone. */
bool counters_read(counter_files *files, bool is_own_thread, reading *readings);

/* Adds what happened between two readings. */
void reading_accumulate(reading *sum, const reading *before, const reading *after);
/* From 0 to 1. */
double reading_coverage(const reading *sum);
/* Scaled up to the whole time, and not negative. NaN if the counter never ran. */
double reading_estimate(const reading *sum);

/* Fills in the terms of the counter that has this name, or else its reason. */
void counter_resolve(counter *self);
/* Sets the factors from one of PAPI's postfix formulas, unless it is not a sum of multiples of its terms. */
bool counter_set_formula(counter *self, const char *postfix);

#endif

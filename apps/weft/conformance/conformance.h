/* The conformance set of `weft devices --test`: small programs whose results must have serial's bits. */
#ifndef WEFT_APPS_CONFORMANCE_CONFORMANCE_H
#define WEFT_APPS_CONFORMANCE_CONFORMANCE_H

#include "trial.h"

typedef struct conformance_check {
    const char *name;
    weft_status (*run)(trial *self);
    uint32_t checksum; /* of the results on x86-64, which tests `serial` itself on other machines */
    bool is_optional;  /* a device may lack what it needs, and refuse the launch */
} conformance_check;

/* The set ends with a check that has no name. */
extern const conformance_check conformance_checks[];

/*
 * Runs the checks on the device, prints a report, and says whether the device can be trusted. Each check has
 * a process of its own, so that a crash or a hang of a driver is one more line of the report. The caller must
 * not have opened a device, because drivers do not survive a fork.
 */
bool conformance_report(const char *device_name, const conformance_check *checks,
                        unsigned seconds_for_a_check);

weft_status check_atomics(trial *self);
weft_status check_scopes(trial *self);
weft_status check_system_scope(trial *self);
weft_status check_wide_atomics(trial *self);
weft_status check_collectives(trial *self);
weft_status check_float_maths(trial *self);
weft_status check_double_maths(trial *self);
weft_status check_tables(trial *self);
weft_status check_events(trial *self);
weft_status check_graphs(trial *self);
weft_status check_algorithms(trial *self);

#endif

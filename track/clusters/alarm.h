/** How a kernel tells the host that something is amiss. */
#ifndef TRACK_CLUSTERS_ALARM_H
#define TRACK_CLUSTERS_ALARM_H

#include <weft/kernel.h>

/* Any number of lanes may raise an alarm at once. */
#define RAISE_ALARM(alarms, name) weft_atomic_store(&weft_scalar(alarms, name), 1U, WEFT_GRID, WEFT_RELAXED)

#endif

/* A trace in Chrome's JSON format, written as it happens. All of these do nothing unless it is open. */
#ifndef WEFT_PROFILE_TRACE_H
#define WEFT_PROFILE_TRACE_H

#include <stdbool.h>
#include <stdint.h>

bool trace_open(const char *path);
bool trace_is_open(void);
bool trace_close(void);
/* In a forked child, which must leave the file to its parent. */
void trace_abandon(void);

void trace_name_thread(int64_t tid, const char *name);

/* The track of a queue, which is named when it is first seen. A thread's track is its id. */
int64_t trace_queue_track(uint64_t number, const char *device, const char *label);

/* The texts must last as long as the process. */
void trace_span(int64_t track, const char *category, const char *name, uint64_t start, uint64_t stop);

#endif

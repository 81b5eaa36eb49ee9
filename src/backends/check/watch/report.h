/* Puts what the watch has found into words. Each function fails with its report. */
#ifndef WEFT_BACKENDS_CHECK_WATCH_REPORT_H
#define WEFT_BACKENDS_CHECK_WATCH_REPORT_H

#include "contents.h"
#include "races.h"

/* `last_atomic` is where the present block last read an atomic variable, or NULL. */
weft_status weft_report_race(const weft_check_work *work, const weft_check_region *region,
                             const weft_watch_times *times, const weft_race *race, const char *last_atomic);

/* An access outside the region's allocation, or after that was freed. */
weft_status weft_report_stray_access(const weft_check_work *work, const weft_check_region *region,
                                     const weft_access *access, const void *address, size_t bytes);

weft_status weft_report_empty_read(const weft_check_work *work, const weft_check_region *region,
                                   const weft_access *access, const void *address,
                                   weft_contents_verdict verdict);

#endif

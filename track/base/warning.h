/** Warnings go to a function of the caller's, since the library never prints. */
#ifndef TRACK_WARNING_H
#define TRACK_WARNING_H

#include <weft/track.h>

/** A zeroed one drops its warnings. */
typedef struct track_warner {
    weft_track_warning_function *function;
    void *context;
    const char *subject; /* is put in front of each message, unless it is NULL */
} track_warner;

__attribute__((format(printf, 2, 3))) void track_give_warning(track_warner warner, const char *format, ...);

#endif

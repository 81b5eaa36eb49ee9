/** How a stage describes its settings, so that flags, files, help and the library set them all by name. */
#ifndef TRACK_SETTING_H
#define TRACK_SETTING_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/status.h>

enum { TRACK_SETTING_TEXT_BYTES = 1024 };

typedef enum track_setting_kind {
    TRACK_REAL_SETTING,   /* a double from `least` to `most`. If `standard` is NaN, "auto" gives NaN too */
    TRACK_COUNT_SETTING,  /* an int from `least` to `most` */
    TRACK_CHOICE_SETTING, /* an int: the index of one of `choices` */
    TRACK_TEXT_SETTING,   /* a char[TRACK_SETTING_TEXT_BYTES], which is empty by default and for "auto" */
} track_setting_kind;

typedef struct track_setting {
    const char *name;
    size_t offset; /* in the stage's struct of settings */
    track_setting_kind kind;
    double standard, least, most;
    const char *meaning;
    const char *const *choices;             /* ends with NULL */
    weft_status (*check)(const char *text); /* optional: refuses a text that makes no sense */
} track_setting;

/** Rows for a list of settings: the struct and its member, then the default, the range and the meaning. */
#define TRACK_SETTING(kind_, type, member, standard_, least_, most_, meaning_)                       \
    {                                                                                                \
        .name = #member, .offset = offsetof(type, member), .kind = (kind_), .standard = (standard_), \
        .least = (least_), .most = (most_), .meaning = (meaning_)                                    \
    }
#define TRACK_REAL(...) TRACK_SETTING(TRACK_REAL_SETTING, __VA_ARGS__)
#define TRACK_COUNT(...) TRACK_SETTING(TRACK_COUNT_SETTING, __VA_ARGS__)

#endif

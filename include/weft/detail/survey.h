/*
 * Before `weft cc` compiles a file, it surveys it: with -DWEFT_TARGET_DESCRIPTOR -DWEFT_DETAIL_SURVEY, each
 * kernel leaves a record, which `weft cc` finds in the object file by its tag. No program has to run, so this
 * also works when cross-compiling.
 */
#ifndef WEFT_DETAIL_SURVEY_H
#define WEFT_DETAIL_SURVEY_H

#include <stdint.h>

#define WEFT_DETAIL_SURVEY_TAG "weft:survey:v1:"

/* The kernel's name and its file follow, each ended by a zero. */
typedef struct weft_survey_record {
    char tag[sizeof WEFT_DETAIL_SURVEY_TAG];
    uint64_t line, layout, lanes, shared_bytes, argument_bytes;
} weft_survey_record;

#define WEFT_DETAIL_SURVEY_KERNEL(name, lane_count, shared_type)                                 \
    const struct {                                                                               \
        weft_survey_record weft_record;                                                          \
        char weft_names[sizeof(#name "\0" __FILE__)];                                            \
    } weft_survey_##name = {{WEFT_DETAIL_SURVEY_TAG, __LINE__, weft_layout_##name, (lane_count), \
                             sizeof(shared_type), sizeof(name##_arguments)},                     \
                            #name "\0" __FILE__};

#endif

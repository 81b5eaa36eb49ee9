/** Splits a line into fields. */
#ifndef TRACK_FIELDS_H
#define TRACK_FIELDS_H

#include "text.h"

typedef struct track_fields {
    track_span rest;
    char separator; /* a space stands for any run of blanks */
    bool is_finished;
    bool ignores_stray_quotes; /* set by the caller: a quote opens a field only if another ends that field */
    size_t stray_separators;   /* set by the caller: how many are text in a field with a stray quote */
    bool has_open_quote;       /* the line ended inside a quoted field */
    bool has_text_after_quote; /* a field went on after its closing quote */
} track_fields;

track_fields track_fields_of(track_span line, char separator);
/** The next field without its blanks and quotes, or false after the last. */
bool track_fields_next(track_fields *fields, track_span *field);

#endif

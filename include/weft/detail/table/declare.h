/* The types and constants that WEFT_TABLE defines on every target. */
#ifndef WEFT_DETAIL_TABLE_DECLARE_H
#define WEFT_DETAIL_TABLE_DECLARE_H

#include "format.h"

#if WEFT_DETAIL_HAS_HOST_API
#include "describe.h"
#else
#define WEFT_DETAIL_DESCRIBE(name, FIELDS, layout)
#endif

/* An override that is defined as a layout turns into two arguments here, and so displaces the default. */
#define WEFT_DETAIL_OVERRIDE_WEFT_SOA ~, WEFT_SOA
#define WEFT_DETAIL_OVERRIDE_WEFT_AOS ~, WEFT_AOS
#define WEFT_DETAIL_OVERRIDE_WEFT_TILED ~, WEFT_TILED
#define WEFT_DETAIL_SECOND_NOW(first, second, ...) second
#define WEFT_DETAIL_SECOND(...) WEFT_DETAIL_SECOND_NOW(__VA_ARGS__)
#define WEFT_DETAIL_CHOSEN_LAYOUT(override, layout) \
    WEFT_DETAIL_SECOND(WEFT_DETAIL_JOIN(WEFT_DETAIL_OVERRIDE_, override), layout, ~)

#define WEFT_DETAIL_NO_FIELD(type, name)
#define WEFT_DETAIL_ONE_MORE(type, name) +1
#define WEFT_DETAIL_PLAIN_MEMBER(type, name) type name;
#define WEFT_DETAIL_JAGGED_HEADER(type, name) weft_jagged_header name;
#define WEFT_DETAIL_RECORD_MEMBER(type, name) type name[1];
#define WEFT_DETAIL_TILE_MEMBER(type, name) type name[WEFT_TILE_ROWS];

#define WEFT_DETAIL_SCALARS(FIELDS, EACH) FIELDS(EACH, WEFT_DETAIL_NO_FIELD, WEFT_DETAIL_NO_FIELD)
#define WEFT_DETAIL_COLUMNS(FIELDS, EACH) FIELDS(WEFT_DETAIL_NO_FIELD, EACH, WEFT_DETAIL_NO_FIELD)
#define WEFT_DETAIL_JAGGED(FIELDS, EACH) FIELDS(WEFT_DETAIL_NO_FIELD, WEFT_DETAIL_NO_FIELD, EACH)

/* clang-format off */
#define WEFT_DETAIL_OWN_POINTER(type, name) WEFT_GLOBAL struct { type name[1]; } *name;
#define WEFT_DETAIL_OWN_POINTER_const(type, name) const WEFT_DETAIL_OWN_POINTER(type, name)
#define WEFT_DETAIL_SHARED_POINTER(type, name) , *name
#define WEFT_DETAIL_JAGGED_POINTERS_WITH(qualifier, type, name) \
    struct { \
        WEFT_GLOBAL type qualifier *values; \
        WEFT_GLOBAL uint32_t qualifier *starts, *counts; \
        uint64_t capacity; \
    } name;
#define WEFT_DETAIL_JAGGED_POINTERS(type, name) WEFT_DETAIL_JAGGED_POINTERS_WITH(, type, name)
#define WEFT_DETAIL_JAGGED_POINTERS_const(type, name) WEFT_DETAIL_JAGGED_POINTERS_WITH(const, type, name)

#define WEFT_DETAIL_TILE_WEFT_SOA(name, FIELDS)
#define WEFT_DETAIL_TILE_WEFT_AOS(name, FIELDS) \
    __extension__ struct name##_tile { WEFT_DETAIL_COLUMNS(FIELDS, WEFT_DETAIL_RECORD_MEMBER) };
#define WEFT_DETAIL_TILE_WEFT_TILED(name, FIELDS) \
    __extension__ struct name##_tile { WEFT_DETAIL_COLUMNS(FIELDS, WEFT_DETAIL_TILE_MEMBER) };

#define WEFT_DETAIL_POINTERS_WEFT_SOA(name, FIELDS, qualifier, suffix) \
    WEFT_DETAIL_COLUMNS(FIELDS, WEFT_DETAIL_OWN_POINTER##suffix)
#define WEFT_DETAIL_POINTERS_WEFT_AOS(name, FIELDS, qualifier, suffix) \
    union { \
        qualifier WEFT_GLOBAL struct name##_tile *weft_tiles WEFT_DETAIL_COLUMNS(FIELDS, WEFT_DETAIL_SHARED_POINTER); \
    };
#define WEFT_DETAIL_POINTERS_WEFT_TILED WEFT_DETAIL_POINTERS_WEFT_AOS

/* The library fills a view as an array of words, in this order. The union's second member only lends its size. */
#define WEFT_DETAIL_VIEW(name, FIELDS, layout, qualifier, suffix) \
    typedef struct name##suffix##_view { \
        weft_view_base weft_base; \
        union { \
            qualifier WEFT_GLOBAL struct name##_head *weft_head; \
            WEFT_GLOBAL char (*weft_jagged_count)[1 WEFT_DETAIL_JAGGED(FIELDS, WEFT_DETAIL_ONE_MORE)]; \
        }; \
        WEFT_DETAIL_POINTERS_##layout(name, FIELDS, qualifier, suffix) \
        WEFT_DETAIL_JAGGED(FIELDS, WEFT_DETAIL_JAGGED_POINTERS##suffix) \
    } name##suffix##_view;

#define WEFT_DETAIL_TABLE(name, FIELDS, layout) WEFT_DETAIL_TABLE_NOW(name, FIELDS, layout)
#define WEFT_DETAIL_TABLE_NOW(name, FIELDS, layout) \
    struct name##_head { \
        weft_table_header weft_header; \
        WEFT_DETAIL_JAGGED(FIELDS, WEFT_DETAIL_JAGGED_HEADER) \
        WEFT_DETAIL_SCALARS(FIELDS, WEFT_DETAIL_PLAIN_MEMBER) \
    }; \
    __extension__ typedef struct name##_row { WEFT_DETAIL_COLUMNS(FIELDS, WEFT_DETAIL_PLAIN_MEMBER) } name##_row; \
    WEFT_DETAIL_TILE_##layout(name, FIELDS) \
    WEFT_DETAIL_VIEW(name, FIELDS, layout, , ) \
    WEFT_DETAIL_VIEW(name, FIELDS, layout, const, _const) \
    WEFT_FUNCTION name##_const_view name##_as_const(name##_view weft_view) { \
        union { name##_view from; name##_const_view to; } weft_both = {weft_view}; \
        return weft_both.to; \
    } \
    WEFT_DETAIL_DESCRIBE(name, FIELDS, layout) \
    enum { name##_is_tiled = layout == WEFT_TILED, name##_const_is_tiled = name##_is_tiled }
/* clang-format on */

#endif

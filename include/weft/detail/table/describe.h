/* What WEFT_TABLE defines for host code: the schema, its signature, and typed forms of table.h's functions.
 */
#ifndef WEFT_DETAIL_TABLE_DESCRIBE_H
#define WEFT_DETAIL_TABLE_DESCRIBE_H

#include "../../table.h"
#include "../argument_types.h"
#include "../numbers.h"

/* clang-format off */
#ifdef __cplusplus
#define WEFT_DETAIL_STATIC_ASSERT static_assert
#else
#define WEFT_DETAIL_STATIC_ASSERT _Static_assert
#endif

/* Types turn into text at once: passed on, `bool` would expand in C and not in C++. */
#define WEFT_DETAIL_FIELD(role, type, type_text, name) \
    {#name, type_text, sizeof(type), __alignof__(type), role, WEFT_DETAIL_NUMBER(type) / 256, \
     WEFT_DETAIL_NUMBER(type) % 256},
#define WEFT_DETAIL_SCALAR_FIELD(type, name) WEFT_DETAIL_FIELD(WEFT_FIELD_SCALAR, type, #type, name)
#define WEFT_DETAIL_COLUMN_FIELD(type, name) WEFT_DETAIL_FIELD(WEFT_FIELD_COLUMN, type, #type, name)
#define WEFT_DETAIL_JAGGED_FIELD(type, name) WEFT_DETAIL_FIELD(WEFT_FIELD_JAGGED, type, #type, name)

/*
 * The signature is Horner's rule over the fields: one pass opens the parentheses and a second closes them. Of a
 * name it takes the length, the first 24 letters and the last 8, since the preprocessor cannot loop over text.
 */
#define WEFT_DETAIL_LETTER(text, at) (uint64_t)(unsigned char)(text)[(at) % sizeof(text)]
#define WEFT_DETAIL_4_LETTERS(text, at) \
    (WEFT_DETAIL_LETTER(text, at) | WEFT_DETAIL_LETTER(text, (at) + 1) << 8 | \
     WEFT_DETAIL_LETTER(text, (at) + 2) << 16 | WEFT_DETAIL_LETTER(text, (at) + 3) << 24)
#define WEFT_DETAIL_8_LETTERS(text, at) (WEFT_DETAIL_4_LETTERS(text, at) | WEFT_DETAIL_4_LETTERS(text, (at) + 4) << 32)
#define WEFT_DETAIL_LETTERS(text) \
    ((((sizeof(text) * 1000003u + WEFT_DETAIL_8_LETTERS(text, 0)) * 1000003u + WEFT_DETAIL_8_LETTERS(text, 8)) * 1000003u + \
      WEFT_DETAIL_8_LETTERS(text, 16)) * 1000003u + WEFT_DETAIL_8_LETTERS(text, 8 * sizeof(text) - 9)) % 0xffffffffffffc5u
#define WEFT_DETAIL_OPEN(type, name) (
#define WEFT_DETAIL_MIX(role, type, type_text, name) \
    * 0x9e3779b97f4a7c15u + (((WEFT_DETAIL_LETTERS(#name)) * 8191u + (WEFT_DETAIL_LETTERS(type_text))) * 8191u + \
                              sizeof(type)) * 4u + role)
#define WEFT_DETAIL_MIX_SCALAR(type, name) WEFT_DETAIL_MIX(1u, type, #type, name)
#define WEFT_DETAIL_MIX_COLUMN(type, name) WEFT_DETAIL_MIX(2u, type, #type, name)
#define WEFT_DETAIL_MIX_JAGGED(type, name) WEFT_DETAIL_MIX(3u, type, #type, name)
#define WEFT_DETAIL_SIGNATURE(FIELDS, layout) \
    (uint32_t)(FIELDS(WEFT_DETAIL_OPEN, WEFT_DETAIL_OPEN, WEFT_DETAIL_OPEN) (uint64_t)1 \
               FIELDS(WEFT_DETAIL_MIX_SCALAR, WEFT_DETAIL_MIX_COLUMN, WEFT_DETAIL_MIX_JAGGED) % 536870909u * 4u + layout)

#define WEFT_DETAIL_EXPANDED_TEXT(...) WEFT_DETAIL_TEXT(__VA_ARGS__)
#define WEFT_DETAIL_HOST_FUNCTION __attribute__((unused)) static inline

#define WEFT_DETAIL_VIEW_OF(name, suffix, qualifier) \
    WEFT_DETAIL_HOST_FUNCTION name##suffix##_view name##suffix##_view_of(qualifier weft_table *weft_owner) { \
        name##suffix##_view weft_view; \
        (void)weft_table_view(weft_owner, &name##_schema, &weft_view, sizeof weft_view); \
        return weft_view; \
    }

#define WEFT_DETAIL_DESCRIBE(name, FIELDS, layout) \
    WEFT_DETAIL_STATIC_ASSERT(sizeof(WEFT_DETAIL_EXPANDED_TEXT(WEFT_LAYOUT_##name)) == sizeof("WEFT_LAYOUT_" #name) || \
                              WEFT_DETAIL_CHOSEN_LAYOUT(WEFT_LAYOUT_##name, 0) != 0, \
                              "WEFT_LAYOUT_" #name " must be WEFT_SOA, WEFT_AOS or WEFT_TILED"); \
    static const uint32_t name##_signature = WEFT_DETAIL_SIGNATURE(FIELDS, layout); \
    __attribute__((unused)) static const uint32_t name##_const_signature = name##_signature; \
    static const weft_field name##_fields[] = { \
        FIELDS(WEFT_DETAIL_SCALAR_FIELD, WEFT_DETAIL_COLUMN_FIELD, WEFT_DETAIL_JAGGED_FIELD)}; \
    static const weft_schema name##_schema = { \
        WEFT_SCHEMA_VERSION, layout, name##_signature, sizeof name##_fields / sizeof(weft_field), #name, name##_fields}; \
    WEFT_DETAIL_TABLE_TYPES(name) \
    WEFT_DETAIL_VIEW_OF(name, , ) \
    WEFT_DETAIL_VIEW_OF(name, _const, const) \
    WEFT_DETAIL_HOST_FUNCTION weft_status name##_append(weft_table *weft_owner, const name##_row *weft_row) { \
        return weft_table_append(weft_owner, &name##_schema, weft_row); \
    } \
    WEFT_DETAIL_HOST_FUNCTION weft_status name##_get(const weft_table *weft_owner, uint64_t weft_which, name##_row *weft_row) { \
        return weft_table_get(weft_owner, &name##_schema, weft_which, weft_row); \
    } \
    WEFT_DETAIL_HOST_FUNCTION weft_status name##_set(weft_table *weft_owner, uint64_t weft_which, const name##_row *weft_row) { \
        return weft_table_set(weft_owner, &name##_schema, weft_which, weft_row); \
    }
/* clang-format on */

#endif

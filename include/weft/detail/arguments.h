/* Turns a kernel's list of arguments into a struct, and into the description that a launch checks. */
#ifndef WEFT_DETAIL_ARGUMENTS_H
#define WEFT_DETAIL_ARGUMENTS_H

#include "argument_types.h"
#include "layout_check.h"
#include "map.h"

/*
 * A list of arguments comes in two forms, and EACH(list, VALUE, POINTER, VIEW) walks either. That of
 * WEFT_DECLARE_KERNEL is a macro. That of WEFT_DEFINE_KERNEL is `(head, POINTER(type, name), ...)`.
 */
#define WEFT_DETAIL_EACH_IN_MACRO(LIST, VALUE, POINTER, VIEW) LIST(VALUE, POINTER, VIEW)
#define WEFT_DETAIL_EACH_IN_PLACE(list, VALUE, POINTER, VIEW) \
    WEFT_DETAIL_MAP_REST(WEFT_DETAIL_ONE_IN_PLACE, (VALUE, POINTER, VIEW), WEFT_DETAIL_UNWRAP list)
#define WEFT_DETAIL_ONE_IN_PLACE(kinds, argument) \
    WEFT_DETAIL_CALL(WEFT_DETAIL_BY_KIND, kinds, WEFT_DETAIL_KIND_##argument)
#define WEFT_DETAIL_BY_KIND(kinds, PICK, type, name) PICK kinds(type, name)
#define WEFT_DETAIL_KIND_VALUE(type, name) WEFT_DETAIL_PICK_VALUE, type, name
#define WEFT_DETAIL_KIND_POINTER(type, name) WEFT_DETAIL_PICK_POINTER, type, name
#define WEFT_DETAIL_KIND_VIEW(table, name) WEFT_DETAIL_PICK_VIEW, table, name
#define WEFT_DETAIL_PICK_VALUE(VALUE, POINTER, VIEW) VALUE
#define WEFT_DETAIL_PICK_POINTER(VALUE, POINTER, VIEW) POINTER
#define WEFT_DETAIL_PICK_VIEW(VALUE, POINTER, VIEW) VIEW

#define WEFT_DETAIL_DECLARE_KERNEL(name, LIST) WEFT_DETAIL_DECLARE_FROM(name, WEFT_DETAIL_EACH_IN_MACRO, LIST)

#define WEFT_DETAIL_VALUE_FIELD(type, name) type name;
#define WEFT_DETAIL_POINTER_FIELD(type, name) WEFT_GLOBAL type *name;
#define WEFT_DETAIL_VIEW_FIELD(table, name) table##_view name;
#define WEFT_DETAIL_SKIP(type, name)
#define WEFT_DETAIL_COUNT(type, name) +1
#define WEFT_DETAIL_OR_TILED(table, name) | table##_is_tiled

/* The reserved word keeps the struct from being empty, and its size a multiple of 8. */
#define WEFT_DETAIL_ARGUMENT_STRUCT(name, EACH, list)                                          \
    typedef struct name##_arguments {                                                          \
        uint64_t weft_reserved;                                                                \
        EACH(list, WEFT_DETAIL_VALUE_FIELD, WEFT_DETAIL_POINTER_FIELD, WEFT_DETAIL_VIEW_FIELD) \
    } name##_arguments;                                                                        \
    enum { weft_layout_##name = WEFT_DETAIL_LAYOUT(name, EACH, list) };                        \
    enum { weft_has_tiles_##name = 0 EACH(list, WEFT_DETAIL_SKIP, WEFT_DETAIL_SKIP, WEFT_DETAIL_OR_TILED) }

#define WEFT_DETAIL_PARAMETER(kind, type, name, signature) \
    {#name, #type, kind, offsetof(weft_described, name), sizeof(((weft_described *)0)->name), signature},
#define WEFT_DETAIL_VALUE_PARAMETER(type, name) WEFT_DETAIL_PARAMETER(WEFT_PARAMETER_VALUE, type, name, 0)
#define WEFT_DETAIL_POINTER_PARAMETER(type, name) WEFT_DETAIL_PARAMETER(WEFT_PARAMETER_POINTER, type, name, 0)
#define WEFT_DETAIL_VIEW_PARAMETER(table, name) \
    WEFT_DETAIL_PARAMETER(WEFT_PARAMETER_VIEW, table, name, table##_signature)

/*
 * The loader binds `name_kernel` to the first library that has one of that name. This second name of a
 * descriptor is seen only within the library or program that defines the kernel, and has the address NULL in
 * any other.
 */
#define WEFT_DETAIL_OWN_KERNEL(name) \
    const weft_kernel weft_own_##name##_kernel __attribute__((weak, visibility("hidden")))

#if !WEFT_DETAIL_HAS_HOST_API
#define WEFT_DETAIL_DECLARE_FROM(name, EACH, list) WEFT_DETAIL_ARGUMENT_STRUCT(name, EACH, list)
#elif defined(WEFT_TARGET_DESCRIPTOR)
/* The list's macros cannot be told the struct's name, so it is given a fixed one inside a function. */
#define WEFT_DETAIL_DECLARE_FROM(name, EACH, list)                                                          \
    WEFT_DETAIL_ARGUMENT_STRUCT(name, EACH, list);                                                          \
    __attribute__((unused)) static const weft_parameter *weft_parameters_##name(void) {                     \
        typedef name##_arguments weft_described __attribute__((unused));                                    \
        static const weft_parameter parameters[] = {EACH(list, WEFT_DETAIL_VALUE_PARAMETER,                 \
                                                         WEFT_DETAIL_POINTER_PARAMETER,                     \
                                                         WEFT_DETAIL_VIEW_PARAMETER){0}};                   \
        return parameters;                                                                                  \
    }                                                                                                       \
    __attribute__((unused)) static weft_argument_type weft_argument_type_##name(uint32_t weft_which) {      \
        const weft_argument_type weft_types[] = {                                                           \
            EACH(list, WEFT_DETAIL_VALUE_TYPE, WEFT_DETAIL_POINTER_TYPE, WEFT_DETAIL_VIEW_TYPE){0}};        \
        return weft_types[weft_which];                                                                      \
    }                                                                                                       \
    enum {                                                                                                  \
        weft_parameter_count_##name = 0 EACH(list, WEFT_DETAIL_COUNT, WEFT_DETAIL_COUNT, WEFT_DETAIL_COUNT) \
    };                                                                                                      \
    extern WEFT_DETAIL_OWN_KERNEL(name);                                                                    \
    extern const weft_kernel name##_kernel
#elif defined(__cplusplus)
#define WEFT_DETAIL_DECLARE_FROM(name, EACH, list) \
    WEFT_DETAIL_ARGUMENT_STRUCT(name, EACH, list); \
    extern "C" WEFT_DETAIL_OWN_KERNEL(name);       \
    extern "C" const weft_kernel name##_kernel
#else
#define WEFT_DETAIL_DECLARE_FROM(name, EACH, list) \
    WEFT_DETAIL_ARGUMENT_STRUCT(name, EACH, list); \
    extern WEFT_DETAIL_OWN_KERNEL(name);           \
    extern const weft_kernel name##_kernel
#endif

#endif

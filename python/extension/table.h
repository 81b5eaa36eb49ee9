/*
 * Schema and Table. A Table's memory never moves, so arrays and graphs that refer to it stay valid: the
 * Python half grows a table by putting a larger one in its place.
 */
#ifndef PYWEFT_TABLE_H
#define PYWEFT_TABLE_H

#include "memory.h"

typedef struct schema_object {
    PyObject ob_base;
    const weft_schema *schema;
    weft_schema *made; /* the same, if it is this object's own */
    PyObject *owner;   /* otherwise what keeps it alive; NULL for a library's constant */
} schema_object;

PyObject *schema_wrap(const weft_schema *schema, PyObject *owner);
element_type field_element_type(const weft_field *field);

typedef struct table_object {
    resident base;
    schema_object *schema;
    weft_table *table; /* or else */
    weft_overlay *overlay;
    queue_object *allocator; /* a queue of the device that made either; NULL if `owner` owns the table */
    PyObject *owner;         /* of an overlay's arrays, or of a table that is not this object's own */
    bool is_read_only, is_outgrown;
} table_object;

/* A Table for one in host memory that `owner` keeps alive, whose schema is a constant. */
PyObject *table_wrap(weft_table *table, PyObject *owner);

/* A Table with no memory yet, which will be made on `queue`. */
table_object *table_start(schema_object *schema, queue_object *queue);
weft_memory_kind table_memory_kind(const queue_object *queue);

weft_status table_fill_view(const table_object *self, void *view, size_t bytes);

/* overlay.c */
PyObject *lay_overlay(PyObject *module, PyObject *arguments);

/* arrow.c */
PyObject *table_export_arrow(table_object *self, PyObject *packs_lists);

#endif

#include "kernels.h"
#include "program.h"

enum { ROWS = 10 };

/* Row i holds i, and the one part 10 i. */
static weft_table *make_source(void) {
    weft_table *table = create_table(&items_schema, WEFT_MEMORY_PINNED, 0);
    OK(weft_table_reserve(NULL, table, ROWS));
    OK(weft_table_reserve_values(NULL, table, "parts", ROWS));
    for (uint32_t i = 0; i < ROWS; i++) {
        OK(items_append(table, &(items_row){.number = i}));
        OK(weft_table_append_values(table, "parts", &(uint32_t){10 * i}, sizeof(uint32_t), 1));
    }
    weft_scalar(items_view_of(table), tag) = 7;
    return table;
}

static void edit_on_the_host(void) {
    weft_table *table = create_table(&items_schema, WEFT_MEMORY_HOST, 4);
    EXPECT(weft_table_capacity(table) >= 4 && weft_table_bytes(table) > 0);
    EXPECT(strcmp(weft_layout_name(weft_table_schema(table)->layout), "WEFT_SOA") == 0);
    OK(weft_table_resize(table, 2));
    OK(weft_table_fill(table, "number", &(uint32_t){5}, sizeof(uint32_t)));
    OK(weft_table_append(table, &items_schema, NULL));
    items_row row;
    OK(weft_table_get(table, &items_schema, 1, &row));
    OK(weft_table_set(table, &items_schema, 2, &row));
    OK(items_set(table, 0, &(items_row){.number = 9}));
    OK(items_get(table, 0, &row));
    weft_column column;
    OK(weft_table_column(table, "number", &column));
    EXPECT(row.number == 9 && ((uint32_t *)column.first)[2] == 5);
    OK(weft_table_print(NULL, table, 3, stdout));
    OK(weft_table_clear_now(table));
    items_view view;
    OK(weft_table_view(table, &items_schema, &view, sizeof view));
    items_const_view const_view = items_as_const(view);
    EXPECT(weft_rows(const_view) == 0);
    weft_table_destroy(NULL, table);
}

static weft_status launch_keep_odd(weft_queue *on, void *context) {
    weft_table **tables = context;
    return WEFT_LAUNCH(on, keep_odd, weft_cover(ROWS), .target = items_view_of(tables[0]),
                       .source = items_const_view_of(tables[1]));
}

static void append_until_it_fits(weft_table *source) {
    weft_table *tables[] = {create_table(&items_schema, WEFT_MEMORY_DEVICE, 1), source};
    OK(weft_table_run_until_fits(queue, tables, 1, launch_keep_odd, tables));
    weft_table_size size;
    OK(weft_table_measure(queue, tables[0], NULL, &size));
    EXPECT(size.count == 5 && !size.overflowed);

    weft_table *on_host = create_table(&items_schema, WEFT_MEMORY_PINNED, ROWS);
    OK(weft_table_reserve_values(NULL, on_host, "parts", ROWS));
    OK(weft_table_copy(queue, on_host, tables[0]));
    OK(weft_table_copy_bulk(queue, tables[0], on_host));
    OK(weft_queue_wait(queue));
    items_const_view kept = items_const_view_of(on_host);
    EXPECT(weft_rows(kept) == 5);
    for (weft_index i = 0; i < 5; i++)
        EXPECT(weft_count(kept, parts, i) == 1 &&
               weft_value(kept, parts, i, 0) == 10 * weft_at(kept, number, i));
    weft_table_destroy(queue, on_host);
    weft_table_destroy(queue, tables[0]);
}

static void overflow_and_grow(weft_table *source) {
    weft_table *table = create_table(&items_schema, WEFT_MEMORY_PINNED, 4);
    items_view view = items_view_of(table);
    OK(WEFT_LAUNCH(queue, count_up, weft_blocks(1), .target = view, .source = items_const_view_of(source)));
    OK(weft_queue_wait(queue));
    EXPECT(weft_overflowed(view) && weft_demand(view) == ROWS && weft_rows(view) == weft_capacity(view));
    EXPECT(weft_at(view, number, 3) == 3);
    bool grew = false;
    OK(weft_table_grow_to_demand(queue, table, &grew));
    EXPECT(grew && weft_table_capacity(table) >= ROWS);
    weft_table_destroy(queue, table);
}

static void push_into_rooms(weft_table *source) {
    weft_table *table = create_table(&items_schema, WEFT_MEMORY_PINNED, ROWS);
    OK(weft_table_reserve_values(NULL, table, "parts", 100));
    OK(weft_table_set_rooms(queue, table, "parts", (const uint32_t[]){1, 2}, 2));
    OK(weft_table_clear(queue, table));
    OK(weft_table_set_rooms_from(queue, table, "parts", source, "number"));
    items_view view = items_view_of(table);
    OK(WEFT_LAUNCH(queue, push_numbers, weft_cover(ROWS), .target = view,
                   .source = items_const_view_of(source)));
    OK(weft_queue_wait(queue));
    EXPECT(weft_count(view, parts, 0) == 0 && weft_count(view, parts, 9) == 1 &&
           weft_value(view, parts, 9, 0) == 9);
    weft_table_destroy(queue, table);
}

static void run(void) {
    weft_table *source = make_source();
    edit_on_the_host();
    append_until_it_fits(source);
    overflow_and_grow(source);
    push_into_rooms(source);
    weft_table_destroy(queue, source);
}

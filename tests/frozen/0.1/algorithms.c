#include "kernels.h"
#include "program.h"

enum { COUNT = 4 };

static uint32_t *numbers;

static weft_span span_at(int place) {
    return weft_array(numbers + place * COUNT, WEFT_TYPE_UINT32, COUNT);
}

static bool holds(weft_span span, const uint32_t *expected, size_t count) {
    OK(weft_queue_wait(queue));
    return memcmp(span.first, expected, count * sizeof *expected) == 0;
}

static void sum_and_select(weft_span source, weft_span target) {
    uint32_t total = 0;
    uint64_t index = 0, selected = 0;
    OK(weft_reduce(queue, WEFT_REDUCE_ARG_MIN, weft_array(numbers, WEFT_TYPE_UINT32, 0), &index));
    OK(weft_inclusive_scan(queue, target, source, NULL));
    EXPECT(holds(target, (uint32_t[]){3, 3, 5, 6}, COUNT) && index == WEFT_NO_INDEX);
    OK(weft_exclusive_scan(queue, target, source, &total));
    EXPECT(holds(target, (uint32_t[]){0, 3, 3, 5}, COUNT) && total == 6);
    weft_condition is_large = {source, WEFT_GREATER, &(uint32_t){1}};
    OK(weft_select(queue, target, source, is_large, &selected));
    EXPECT(holds(target, (uint32_t[]){3, 2}, 2) && selected == 2);
    OK(weft_select_indices(queue, target, is_large, &selected));
    EXPECT(holds(target, (uint32_t[]){0, 2}, 2));
    OK(weft_histogram(queue, target, source, 0, 8));
    EXPECT(holds(target, (uint32_t[]){2, 2, 0, 0}, COUNT));
}

static void rearrange(weft_span source, weft_span target, weft_span values) {
    OK(weft_fill_span(queue, weft_records(values.first, 2 * sizeof(uint32_t), 2), (uint32_t[]){7, 8}, 8));
    OK(weft_sort_pairs(queue, target, values, source, values, NULL));
    EXPECT(holds(target, (uint32_t[]){0, 1, 2, 3}, COUNT) && holds(values, (uint32_t[]){8, 8, 7, 7}, COUNT));
    OK(weft_sort(queue, target, source,
                 &(weft_sort_options){.size = sizeof(weft_sort_options), .descending = true}));
    OK(weft_gather(queue, values, source, target));
    EXPECT(holds(values, (uint32_t[]){1, 2, 0, 3}, COUNT));
}

static void sort_a_table(void) {
    weft_table *table = create_table(&items_schema, WEFT_MEMORY_PINNED, COUNT);
    for (int i = 0; i < COUNT; i++)
        OK(items_append(table, &(items_row){.number = numbers[i]}));
    OK(weft_table_sort(queue, table, "number", NULL));
    weft_span column;
    OK(weft_table_span(table, "number", &column));
    EXPECT(holds(column, (uint32_t[]){0, 1, 2, 3}, COUNT));
    weft_table_destroy(queue, table);
}

static void run(void) {
    numbers = allocate_pinned(3 * COUNT * sizeof *numbers);
    memcpy(numbers, (uint32_t[]){3, 0, 2, 1}, COUNT * sizeof *numbers);
    sum_and_select(span_at(0), span_at(1));
    rearrange(span_at(0), span_at(1), span_at(2));
    sort_a_table();
    OK(weft_free(queue, numbers));
}

/* Fills a table on the host, lets a kernel append to another that starts too small, and reads the result. */
#include "factorise.kernel.c"

#include <stdio.h>
#include <weft/weft.h>

enum { LAST_NUMBER = 1000, PRIMES = 168 };

typedef struct tables {
    weft_table *input, *numbers, *found, *output;
} tables;

static weft_status find_composites(weft_queue *queue, void *context) {
    tables *all = context;
    return WEFT_LAUNCH(queue, factorise, weft_cover(LAST_NUMBER), .found = composites_view_of(all->found),
                       .numbers = numbers_const_view_of(all->numbers));
}

static weft_status run(weft_queue *queue, tables *all) {
    weft_table_options pinned = {.size = sizeof pinned, .memory = WEFT_MEMORY_PINNED};
    WEFT_TRY(weft_table_create(queue, &numbers_schema, &pinned, &all->input));
    for (uint32_t value = 2; value <= LAST_NUMBER; value++)
        WEFT_TRY(numbers_append(all->input, &(numbers_row){.value = value}));

    weft_table_options on_device = {.size = sizeof on_device, .capacity = LAST_NUMBER};
    WEFT_TRY(weft_table_create(queue, &numbers_schema, &on_device, &all->numbers));
    WEFT_TRY(weft_table_copy(queue, all->numbers, all->input));

    WEFT_TRY(weft_table_create(queue, &composites_schema, NULL, &all->found));
    WEFT_TRY(weft_table_run_until_fits(queue, &all->found, 1, find_composites, all));

    /* A copy to a table that is too small brings back the demand. */
    WEFT_TRY(weft_table_create(queue, &composites_schema, &pinned, &all->output));
    for (bool grew = true; grew;) {
        WEFT_TRY(weft_table_copy(queue, all->output, all->found));
        WEFT_TRY(weft_table_grow_to_demand(queue, all->output, &grew));
    }
    return weft_table_print(queue, all->output, 5, stdout);
}

static bool is_right(composites_const_view found) {
    for (uint64_t row = 0; row < weft_rows(found); row++) {
        uint32_t product = 1;
        for (uint64_t position = 0; position < weft_count(found, factors, row); position++)
            product *= weft_value(found, factors, row, position);
        if (product != weft_at(found, value, row))
            return false;
    }
    return weft_rows(found) == LAST_NUMBER - 1 - PRIMES;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    tables all = {0};
    bool has_run = weft_device_open("auto", &device) == WEFT_OK &&
                   weft_queue_create(device, NULL, &queue) == WEFT_OK && run(queue, &all) == WEFT_OK;
    bool succeeded = has_run && is_right(composites_const_view_of(all.output));
    if (!succeeded)
        fprintf(stderr, "%s\n", has_run ? "the factors are wrong" : weft_error_message());
    weft_table_destroy(queue, all.input);
    weft_table_destroy(queue, all.numbers);
    weft_table_destroy(queue, all.found);
    weft_table_destroy(queue, all.output);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return succeeded ? 0 : 1;
}

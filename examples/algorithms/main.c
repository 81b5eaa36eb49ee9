/*
 * A chain of algorithms with one wait at its end: sort a table of orders by price, select the prices of the
 * paid ones, and sum and bin those. The host learns how many were paid only with the results.
 */
#include <inttypes.h>
#include <stdio.h>
#include <weft/weft.h>

#define ORDERS(SCALAR, COLUMN, JAGGED) \
    COLUMN(uint32_t, customer)         \
    COLUMN(float, price)               \
    COLUMN(bool, is_paid)
WEFT_TABLE(orders, ORDERS, WEFT_SOA);

enum { ORDER_COUNT = 10000, PRICES = 100, BINS = 4 };

/* In pinned memory, which the device and the host can both reach. */
typedef struct report {
    uint64_t paid;
    float income;
    uint32_t bins[BINS];
    float paid_prices[ORDER_COUNT];
} report;

static weft_status make_orders(weft_queue *queue, weft_table **on_host, weft_table **on_device) {
    weft_table_options options = {.size = sizeof options, .capacity = ORDER_COUNT};
    WEFT_TRY(weft_table_create(queue, &orders_schema, &options, on_device));
    options.memory = WEFT_MEMORY_PINNED;
    WEFT_TRY(weft_table_create(queue, &orders_schema, &options, on_host));
    for (uint32_t i = 0; i < ORDER_COUNT; i++)
        WEFT_TRY(orders_append(*on_host, &(orders_row){i, (float)(i * 37 % PRICES), i % 2 == 0}));
    return weft_table_copy(queue, *on_device, *on_host);
}

static weft_status analyse(weft_queue *queue, weft_table *table, report *result) {
    weft_span prices, is_paid;
    WEFT_TRY(weft_table_span(table, "price", &prices));
    WEFT_TRY(weft_table_span(table, "is_paid", &is_paid));
    WEFT_TRY(weft_table_sort(queue, table, "price",
                             &(weft_sort_options){.size = sizeof(weft_sort_options), .descending = true}));

    weft_span paid = weft_array(result->paid_prices, WEFT_TYPE_FLOAT, ORDER_COUNT);
    paid.live = &result->paid;
    WEFT_TRY(weft_select(queue, paid, prices, (weft_condition){is_paid, WEFT_NOT_EQUAL, NULL}, paid.live));
    WEFT_TRY(weft_reduce(queue, WEFT_REDUCE_SUM, paid, &result->income));
    WEFT_TRY(weft_histogram(queue, weft_array(result->bins, WEFT_TYPE_UINT32, BINS), paid, 0, PRICES));
    return weft_queue_wait(queue);
}

static bool print_report(const report *result) {
    printf("%" PRIu64 " orders are paid, for %.0f in all; the dearest cost %.0f\n", result->paid,
           result->income, result->paid_prices[0]);
    for (int bin = 0; bin < BINS; bin++)
        printf("  from %2d: %" PRIu32 "\n", bin * PRICES / BINS, result->bins[bin]);
    return result->paid == ORDER_COUNT / 2 && result->income == 245000 && result->paid_prices[0] == 98 &&
           result->bins[0] == 1300;
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_table *on_host = NULL, *on_device = NULL;
    void *result = NULL;
    weft_status status = weft_device_open("auto", &device);
    if (status == WEFT_OK)
        status = weft_queue_create(device, NULL, &queue);
    if (status == WEFT_OK)
        status = weft_allocate(queue, WEFT_MEMORY_PINNED, sizeof(report), &result);
    if (status == WEFT_OK)
        status = make_orders(queue, &on_host, &on_device);
    if (status == WEFT_OK)
        status = analyse(queue, on_device, result);
    if (status != WEFT_OK)
        (void)fprintf(stderr, "%s\n", weft_error_message());
    const bool is_right = status == WEFT_OK && print_report(result);
    if (result)
        weft_free(queue, result);
    weft_table_destroy(queue, on_host);
    weft_table_destroy(queue, on_device);
    weft_queue_destroy(queue);
    weft_device_close(device);
    return is_right ? 0 : 1;
}

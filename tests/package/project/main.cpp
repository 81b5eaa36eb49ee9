#include "ramp.h"

#include <iostream>
#include <memory>
#include <stdexcept>
#include <weft/weft.h>

static void check(weft_status status) {
    if (status != WEFT_OK)
        throw std::runtime_error(weft_error_message());
}

int main(int argc, char **argv) {
    weft_device *device = nullptr;
    check(weft_device_open(argc > 1 ? argv[1] : "auto", &device));
    std::shared_ptr<weft_device> device_owner(device, weft_device_close);

    weft_queue *queue = nullptr;
    check(weft_queue_create(device, nullptr, &queue));
    std::shared_ptr<weft_queue> queue_owner(queue, weft_queue_destroy);

    weft_table_options options{};
    options.size = sizeof options;
    options.memory = WEFT_MEMORY_PINNED;
    weft_table *table = nullptr;
    check(weft_table_create(queue, &steps_schema, &options, &table));
    std::shared_ptr<weft_table> table_owner(table,
                                            [=](weft_table *owned) { weft_table_destroy(queue, owned); });

    check(weft_table_resize(table, RAMP_ROWS));
    check(WEFT_LAUNCH(queue, ramp, weft_cover(RAMP_ROWS), .steps = steps_view_of(table), .slope = 3));
    check(weft_queue_wait(queue));

    auto view = steps_const_view_of(table);
    unsigned sum = 0;
    for (weft_index i = 0; i < weft_rows(view); i++)
        sum += weft_at(view, height, i);
    std::cout << "sum " << sum << " on " << weft_device_name(device) << '\n';
}

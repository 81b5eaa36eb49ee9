#include <weft/kernel.h>

#include "kernels.h"
#include "stage.h"

WEFT_KERNEL(events_empty, block, arg) {
    if (arg.counter) {
        WEFT_ONCE(block) {
            weft_atomic_add(arg.counter, 1U, WEFT_DEVICE, WEFT_RELAXED);
        }
    }
}

WEFT_KERNEL(events_stage, block, arg) {
    WEFT_FOR(block, i, arg.count) {
        arg.values[i] = events_scramble(arg.values[i]);
    }
}

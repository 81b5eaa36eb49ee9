#define SMALL_TYPE int16_t
#include "agreement.h"

weft_status launch_with_other_layout(weft_queue *queue) {
    return WEFT_LAUNCH(queue, local, weft_blocks(1), .small = 1);
}

#include "namesake.h"

weft_status WEFT_DETAIL_JOIN(launch_fill_, NUMBER)(weft_queue *queue, int32_t *out) {
    return WEFT_LAUNCH(queue, fill, weft_blocks(1), .out = out);
}

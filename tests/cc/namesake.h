/* A kernel that each of two libraries defines for itself. */
#ifndef WEFT_TESTS_CC_NAMESAKE_H
#define WEFT_TESTS_CC_NAMESAKE_H

#include <weft/launch.h>

#define FILL(VALUE, POINTER, VIEW) POINTER(int32_t, out)
WEFT_DECLARE_KERNEL(fill, FILL);

#if WEFT_DETAIL_HAS_HOST_API
/* Each launches its library's kernel, which writes the library's number. */
weft_status launch_fill_1(weft_queue *queue, int32_t *out);
weft_status launch_fill_2(weft_queue *queue, int32_t *out);
#endif

#endif

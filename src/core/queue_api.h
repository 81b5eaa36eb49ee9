/* Making queues, for a back end that can wrap its own kind of native queue. */
#ifndef WEFT_CORE_QUEUE_API_H
#define WEFT_CORE_QUEUE_API_H

#include "core/queue.h"

/* weft_queue_create over a native queue, which stays the caller's. */
weft_status weft_queue_wrap(weft_device *device, void *native, const weft_queue_options *given,
                            weft_queue **created);

#endif

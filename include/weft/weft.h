/** The host side of Weft. Kernel files include kernel.h instead. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "algorithms.h"
#include "arrow.h"
#include "device.h"
#include "dlpack.h"
#include "event.h"
#include "graph.h"
#include "launch.h"
#include "memory.h"
#include "native.h"
#include "queue.h"
#include "schema.h"
#include "status.h"
#include "table.h"
#include "tool.h"

#endif

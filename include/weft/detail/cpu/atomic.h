/* Atomics and fences for the serial and threads targets. */
#ifndef WEFT_DETAIL_CPU_ATOMIC_H
#define WEFT_DETAIL_CPU_ATOMIC_H

#include <weft/detail/cpu/atomic_functions.h>

#define WEFT_TARGET_LOAD WEFT_CPU_LOAD
#define WEFT_TARGET_STORE WEFT_CPU_STORE
#define WEFT_TARGET_UPDATE WEFT_CPU_UPDATE
#define WEFT_TARGET_COMPARE_EXCHANGE WEFT_CPU_COMPARE_EXCHANGE
#define WEFT_TARGET_FENCE WEFT_CPU_FENCE

#endif

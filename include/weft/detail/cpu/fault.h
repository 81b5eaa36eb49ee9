/* What detail/fault.h needs, on a CPU. */
#ifndef WEFT_DETAIL_CPU_FAULT_H
#define WEFT_DETAIL_CPU_FAULT_H

#define WEFT_DETAIL_LITERAL const
#define WEFT_DETAIL_PRINTF __builtin_printf
#define WEFT_DETAIL_COLD static __attribute__((unused, cold, noinline))
#define WEFT_DETAIL_FAULT_OF(block) ((block).launch->fault)

#endif

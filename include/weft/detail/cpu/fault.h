/* What detail/fault.h needs, on a CPU. */
#ifndef WEFT_DETAIL_CPU_FAULT_H
#define WEFT_DETAIL_CPU_FAULT_H

#define WEFT_DETAIL_LITERAL const
#define WEFT_DETAIL_PRINTF __builtin_printf
/* Not `cold`: after it inlines a helper that calls such a function, gcc may take the whole loop round the
 * helper as cold, and no longer vectorise it. */
#define WEFT_DETAIL_COLD static __attribute__((unused, noinline))
#define WEFT_DETAIL_FAULT_OF(block) ((block).launch->fault)

#endif

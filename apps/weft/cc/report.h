/* `weft cc --report`: for each kernel, which loops were vectorised, and what it uses of a CUDA device. */
#ifndef WEFT_CC_REPORT_H
#define WEFT_CC_REPORT_H

#include "survey.h"

/* Prints to the standard output, once all of the plan's jobs have succeeded. */
void report_print(const build_plan *plan, const kernel_list *kernels);

#endif

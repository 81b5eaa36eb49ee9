/* Puts a lane's fault into words. */
#ifndef WEFT_BACKENDS_CHECK_TRAP_REPORT_H
#define WEFT_BACKENDS_CHECK_TRAP_REPORT_H

#include "trap.h"
#include "work.h"

/* Fails with the report. `loop` is the place of the lane loop that the lane was in, or NULL. */
weft_status weft_trap_report(const weft_check_work *launch, const char *loop, weft_trap trap);

#endif

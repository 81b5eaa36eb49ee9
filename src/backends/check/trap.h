/* Catches the processor's faults in a kernel, which would otherwise end the program without a word. */
#ifndef WEFT_BACKENDS_CHECK_TRAP_H
#define WEFT_BACKENDS_CHECK_TRAP_H

#include <stdint.h>

typedef enum weft_trap_kind {
    WEFT_TRAP_NONE,
    WEFT_TRAP_ADDRESS,
    WEFT_TRAP_IMPOSSIBLE_ADDRESS, /* for which the processor does not say what it was */
    WEFT_TRAP_DIVISION,
    WEFT_TRAP_STACK, /* an address that whoever takes the fault knows to lie just below a stack */
} weft_trap_kind;

typedef struct weft_trap {
    weft_trap_kind kind;
    uintptr_t address;
} weft_trap;

/* Runs in a signal handler, on the thread that faulted. It takes the fault by not returning. */
typedef void weft_trap_function(weft_trap_kind kind, uintptr_t address);

/*
 * Until every begin has had its end, faults go to `function`, which is the same for all callers. Those that
 * it does not take go to the program's own handlers.
 */
void weft_traps_begin(weft_trap_function *function);
void weft_traps_end(void);

/* Calls `function` with a stack set aside for signal handlers, since a lane that faults may have no more. */
void weft_traps_call_with_signal_stack(void (*function)(void *), void *argument);

#endif

/*
 * The floating-point environment in which kernels run on the host: round to nearest, subnormal numbers kept,
 * and no traps. A thread that is about to run kernels, or to compute what they are given, calls
 * weft_float_enter. weft_float_leave then gives it its own environment back, with the exception flags as they
 * were. Writing a control register is slow, so both write only what differs.
 */
#ifndef WEFT_CORE_FLOAT_ENVIRONMENT_H
#define WEFT_CORE_FLOAT_ENVIRONMENT_H

#include <stdint.h>

#if defined(__x86_64__)

/* SSE has one register for both modes and flags. The x87 unit, which computes `long double`, has two. */
typedef struct weft_float_environment {
    uint32_t sse;
    uint16_t x87_control, x87_status;
} weft_float_environment;

enum { WEFT_SSE_DEFAULT = 0x1F80, WEFT_SSE_FLAGS = 0x3F, WEFT_X87_DEFAULT = 0x37F, WEFT_X87_FLAGS = 0xFF };

/* The x87 unit's flags can be written only as part of its whole environment. */
__attribute__((cold)) static inline void weft_x87_load(uint16_t control, uint16_t status) {
    struct {
        uint32_t control, status, rest[5];
    } x87;
    __asm__ volatile("fnstenv %0" : "=m"(x87) : : "memory");
    x87.control = control;
    x87.status = (x87.status & ~(uint32_t)WEFT_X87_FLAGS) | (status & WEFT_X87_FLAGS);
    __asm__ volatile("fldenv %0" : : "m"(x87) : "memory");
}

static inline void weft_float_enter(weft_float_environment *own) {
    static const uint32_t sse_default = WEFT_SSE_DEFAULT;
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                     : "=m"(own->sse), "=m"(own->x87_control), "=m"(own->x87_status)
                     :
                     : "memory");
    if (__builtin_expect((own->sse & ~(uint32_t)WEFT_SSE_FLAGS) != WEFT_SSE_DEFAULT, 0))
        __asm__ volatile("ldmxcsr %0" : : "m"(sse_default) : "memory");
    if (own->x87_control != WEFT_X87_DEFAULT)
        weft_x87_load(WEFT_X87_DEFAULT, 0);
}

static inline void weft_float_leave(const weft_float_environment *own) {
    uint32_t sse;
    uint16_t x87_status;
    __asm__ volatile("stmxcsr %0; fnstsw %1" : "=m"(sse), "=a"(x87_status) : : "memory");
    if (__builtin_expect(sse != own->sse, 0))
        __asm__ volatile("ldmxcsr %0" : : "m"(own->sse) : "memory");
    if (own->x87_control != WEFT_X87_DEFAULT || (uint8_t)x87_status != (uint8_t)own->x87_status)
        weft_x87_load(own->x87_control, own->x87_status);
}

#elif defined(__aarch64__)

typedef struct weft_float_environment {
    uint64_t control, status;
} weft_float_environment;

static inline void weft_float_enter(weft_float_environment *own) {
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(own->control), "=r"(own->status) : : "memory");
    if (own->control)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
}

static inline void weft_float_leave(const weft_float_environment *own) {
    uint64_t status;
    __asm__ volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    if (status != own->status)
        __asm__ volatile("msr fpsr, %0" : : "r"(own->status) : "memory");
    if (own->control)
        __asm__ volatile("msr fpcr, %0" : : "r"(own->control) : "memory");
}

#else

#include <fenv.h>

typedef fenv_t weft_float_environment;

static inline void weft_float_enter(weft_float_environment *own) {
    fegetenv(own);
    fesetenv(FE_DFL_ENV);
}

static inline void weft_float_leave(const weft_float_environment *own) {
    fesetenv(own);
}

#endif

#endif

/* The work of one stage of the chain, for the kernel and its baseline alike. */
#ifndef WEFT_BENCH_EVENTS_STAGE_H
#define WEFT_BENCH_EVENTS_STAGE_H

#include <weft/launch.h>

WEFT_FUNCTION uint32_t events_scramble(uint32_t value) {
    value = (value ^ (value >> 16)) * 0x7FEB352DU + 1;
    value = (value ^ (value >> 15)) * 0x846CA68BU + 1;
    value = (value ^ (value >> 14)) * 0x2C1B3C6DU + 1;
    return (value ^ (value >> 13)) * 0x297A2D39U + 1;
}

#endif

/* Choosing among a kernel's images. */
#ifndef WEFT_CORE_IMAGE_H
#define WEFT_CORE_IMAGE_H

#include <weft/launch.h>

/* The best weft_isa that the processor has and $WEFT_ISA allows. */
weft_status weft_isa_choose(uint32_t *isa);

const char *weft_isa_name(uint32_t isa);

#endif

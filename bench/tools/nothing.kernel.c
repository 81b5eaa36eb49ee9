#include "nothing.h"

#include <weft/kernel.h>

WEFT_KERNEL(tools_nothing, block, arg) {
    if (arg.proof) {
        WEFT_ONCE(block) {
            *arg.proof = 1;
        }
    }
}

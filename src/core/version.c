#include <weft/version.h>

_Static_assert(WEFT_VERSION == WEFT_PROJECT_VERSION, "version.h and CMakeLists.txt must agree");

uint32_t weft_version(void) {
    return WEFT_VERSION;
}

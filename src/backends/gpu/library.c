#include "backends/gpu/library.h"

#include <dlfcn.h>
#include <string.h>

weft_status weft_library_load(const char *file, const weft_library_symbol *symbols, size_t count) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function)
            return weft_fail(WEFT_ERROR_UNAVAILABLE, "%s is too old: it lacks %s", file, symbols[i].name);
        memcpy(symbols[i].slot, &function, sizeof function);
    }
    return WEFT_OK;
}

/* The compilers and headers that `weft cc` works with. */
#ifndef WEFT_CC_TOOLCHAIN_H
#define WEFT_CC_TOOLCHAIN_H

#include "options.h"
#include "recipe/recipe.h"

typedef struct toolchain {
    word_list compiler; /* $CC may hold several words */
    weft_compiler_traits traits;
    const char *nvcc, *clang; /* NULL if absent or not wanted */
    const char *include_folder;
} toolchain;

/* False, after saying why, if something that the options ask for is missing. */
bool toolchain_find(const cc_options *options, toolchain *tools);

#endif

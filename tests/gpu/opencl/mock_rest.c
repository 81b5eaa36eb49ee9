/* Every function that the back end looks up is the real loader's, unless mock.c has one of that name. */
#include "mock.h"

#include <dlfcn.h>

static void *real_loader;

/* By its path, since this library has the same soname. */
__attribute__((constructor)) static void load_real_loader(void) {
    real_loader = dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL);
}

void *mock_find_real(const char *name) {
    return real_loader ? dlsym(real_loader, name) : NULL;
}

typedef cl_int any_function(void);

static cl_int fail(void) {
    return CL_DEVICE_NOT_AVAILABLE;
}

static any_function *find_or_fail(const char *name) {
    any_function *function = NULL;
    *(void **)&function = mock_find_real(name);
    return function ? function : fail;
}

/* dlsym calls the resolver of an indirect function, and gives its result. */
#define FORWARDS(function)                                                                      \
    __attribute__((used)) static any_function *find_##function(void) {                          \
        return find_or_fail(#function);                                                         \
    }                                                                                           \
    __asm__(".weak " #function "\n.type " #function ", %gnu_indirect_function\n.set " #function \
            ", find_" #function);

WEFT_OPENCL_FUNCTIONS(FORWARDS)

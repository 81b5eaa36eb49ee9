#include "module/nvrtc.h"

#include "core/heap.h"
#include "module/literals.h"
#include "recipe/recipe.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* C++20, which allows a lambda inside decltype, came with version 12. */
enum { OLDEST_VERSION = 12, NEWEST_VERSION = 13, MOST_ARCHITECTURES = 256 };

/* The values of nvrtcResult that are told apart here. */
enum { NVRTC_SUCCESS = 0, NVRTC_ERROR_COMPILATION = 6 };

/* A size and then the bytes: how NVRTC gives each of its outputs. */
typedef struct nvrtc_output {
    int (*measure)(void *program, size_t *bytes);
    int (*get)(void *program, char *data);
} nvrtc_output;

struct weft_nvrtc {
    int major, minor;
    int (*version)(int *major, int *minor);
    const char *(*describe)(int result);
    int (*count_architectures)(int *count);
    int (*list_architectures)(int *architectures);
    int (*create)(void **program, const char *text, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*destroy)(void **program);
    nvrtc_output log, ptx, cubin;
};

static void *open_system_library(uint32_t driver_version) {
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
    for (int major = driver_version ? (int)driver_version / 1000 : NEWEST_VERSION; major >= OLDEST_VERSION;
         major--) {
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%slibnvrtc.so.%d", folders[i], major);
            void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
            if (library)
                return library;
        }
    }
    return NULL;
}

static weft_status find_functions(weft_nvrtc *nvrtc, void *library) {
    const struct {
        const char *name;
        void *slot;
    } functions[] = {
        {"nvrtcVersion", (void *)&nvrtc->version},
        {"nvrtcGetErrorString", (void *)&nvrtc->describe},
        {"nvrtcGetNumSupportedArchs", (void *)&nvrtc->count_architectures},
        {"nvrtcGetSupportedArchs", (void *)&nvrtc->list_architectures},
        {"nvrtcCreateProgram", (void *)&nvrtc->create},
        {"nvrtcCompileProgram", (void *)&nvrtc->compile},
        {"nvrtcDestroyProgram", (void *)&nvrtc->destroy},
        {"nvrtcGetProgramLogSize", (void *)&nvrtc->log.measure},
        {"nvrtcGetProgramLog", (void *)&nvrtc->log.get},
        {"nvrtcGetPTXSize", (void *)&nvrtc->ptx.measure},
        {"nvrtcGetPTX", (void *)&nvrtc->ptx.get},
        {"nvrtcGetCUBINSize", (void *)&nvrtc->cubin.measure},
        {"nvrtcGetCUBIN", (void *)&nvrtc->cubin.get},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return weft_fail(WEFT_ERROR_UNAVAILABLE, "NVRTC is too old: it lacks %s", functions[i].name);
        memcpy(functions[i].slot, (void *)&function, sizeof function);
    }
    return WEFT_OK;
}

static weft_status load(weft_nvrtc *nvrtc, const char *path, uint32_t driver_version) {
    void *library =
        *path ? dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) : open_system_library(driver_version);
    if (!library && *path)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "cannot load NVRTC: %s", dlerror());
    if (!library)
        return weft_fail(
            WEFT_ERROR_UNAVAILABLE,
            "kernels for CUDA need NVRTC %d or later, and no newer than the driver: install NVIDIA's "
            "cuda-nvrtc package, or name its library in WEFT_NVRTC",
            OLDEST_VERSION);
    WEFT_TRY(find_functions(nvrtc, library));
    nvrtc->version(&nvrtc->major, &nvrtc->minor);
    if (nvrtc->major < OLDEST_VERSION)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "NVRTC %d is too old: kernels need %d or later",
                         nvrtc->major, OLDEST_VERSION);
    if (driver_version && nvrtc->major > (int)driver_version / 1000)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "the driver cannot run code from NVRTC %d: install NVRTC %u",
                         nvrtc->major, driver_version / 1000);
    return WEFT_OK;
}

weft_status weft_nvrtc_open(const char *path, uint32_t driver_version, weft_nvrtc **nvrtc) {
    *nvrtc = weft_heap_allocate(sizeof **nvrtc);
    return *nvrtc ? load(*nvrtc, path, driver_version) : WEFT_ERROR_MEMORY;
}

void weft_nvrtc_close(weft_nvrtc *nvrtc) {
    weft_heap_free(nvrtc);
}

/* The newest that this NVRTC knows and that is no newer than `architecture`; 0 if there is none. */
static uint32_t nearest_architecture(const weft_nvrtc *nvrtc, uint32_t architecture) {
    int count = 0, known[MOST_ARCHITECTURES];
    if (nvrtc->count_architectures(&count) != NVRTC_SUCCESS || count > MOST_ARCHITECTURES ||
        nvrtc->list_architectures(known) != NVRTC_SUCCESS)
        return architecture;
    while (count > 0 && (uint32_t)known[count - 1] > architecture)
        count--;
    return count ? (uint32_t)known[count - 1] : 0;
}

void weft_nvrtc_add_definitions(const weft_nvrtc *nvrtc, uint32_t architecture, weft_buffer *flags) {
    WEFT_ADD_WORDS(flags, "-D__CUDACC__", "-D__CUDACC_RTC__");
    /* The text is preprocessed as C and compiled as C++, so headers that test __cplusplus choose these. */
    WEFT_ADD_WORDS(flags, "-D_Static_assert=static_assert", "-D_Alignas=alignas", "-D_Alignof=alignof");
    weft_buffer_print(flags, "-D__CUDA_ARCH__=%u0%c", nearest_architecture(nvrtc, architecture), 0);
    weft_buffer_print(flags, "-D__CUDACC_VER_MAJOR__=%d%c", nvrtc->major, 0);
    weft_buffer_print(flags, "-D__CUDACC_VER_MINOR__=%d%c", nvrtc->minor, 0);
}

static weft_status take_output(nvrtc_output output, void *program, weft_buffer *target) {
    size_t bytes = 0;
    output.measure(program, &bytes);
    char *data = weft_heap_allocate(bytes + 1);
    if (!data)
        return WEFT_ERROR_MEMORY;
    output.get(program, data);
    weft_buffer_add(target, data, bytes);
    weft_heap_free(data);
    return weft_buffer_status(target);
}

/* Machine code if NVRTC knows this very GPU, and otherwise PTX for the driver to finish. */
static weft_status compile_program(const weft_nvrtc *nvrtc, void *program, uint32_t architecture,
                                   bool fast_math, weft_buffer *image, weft_buffer *log) {
    const uint32_t nearest = nearest_architecture(nvrtc, architecture);
    if (!nearest)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "NVRTC %d no longer compiles for compute capability %u",
                         nvrtc->major, architecture);
    char target[64];
    (void)snprintf(target, sizeof target, "--gpu-architecture=%s_%u",
                   nearest == architecture ? "sm" : "compute", nearest);
    const weft_recipe recipe = weft_recipe_for_cuda(fast_math);
    const char *options[WEFT_RECIPE_MOST_FLAGS + 3] = {target, "--std=c++20", "--disable-warnings"};
    memcpy((void *)(options + 3), (const void *)recipe.flags, recipe.count * sizeof *options);
    const int result = nvrtc->compile(program, (int)recipe.count + 3, options);
    if (result == NVRTC_SUCCESS)
        return take_output(nearest == architecture ? nvrtc->cubin : nvrtc->ptx, program, image);
    WEFT_TRY(take_output(nvrtc->log, program, log));
    return weft_fail(result == NVRTC_ERROR_COMPILATION ? WEFT_ERROR_COMPILE : WEFT_ERROR_UNAVAILABLE,
                     "NVRTC failed with %s: %s", nvrtc->describe(result), weft_buffer_text(log));
}

weft_status weft_nvrtc_compile(const weft_nvrtc *nvrtc, uint32_t architecture, bool fast_math,
                               weft_buffer *text, weft_buffer *image, weft_buffer *log) {
    if (text->bytes)
        weft_respell_compound_literals(text->bytes);
    void *program = NULL;
    const int result = nvrtc->create(&program, weft_buffer_text(text), "source.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS)
        return weft_fail(WEFT_ERROR_MEMORY, "NVRTC failed with %s", nvrtc->describe(result));
    const weft_status status = compile_program(nvrtc, program, architecture, fast_math, image, log);
    nvrtc->destroy(&program);
    return status;
}

/*
 * The contract between the headers and `weft cc`, which compiles a kernel file once for each of these:
 *
 *   -DWEFT_TARGET_SERIAL, _THREADS or _CHECK, with -DWEFT_VARIANT=V    defines weft_entry_NAME_V, hidden
 *   -DWEFT_TARGET_CUDA, with nvcc -x cu -fatbin                        defines weft_entry_NAME
 *   -DWEFT_TARGET_OPENCL, preprocessed only                            defines weft_entry_NAME
 *   -DWEFT_TARGET_DESCRIPTOR                                           defines NAME_kernel, and no code
 *
 * Each is told the layouts of the arguments (layout_check.h), which a survey has found (survey.h). The last
 * is also told what the others made:
 *
 *   -D'WEFT_DETAIL_CPU_VARIANTS(X,name)=X(name,serial_avx2,WEFT_IMAGE_SERIAL,WEFT_ISA_AVX2) X(name,...)'
 *   -DWEFT_CUDA_IMAGE='"path"' and -DWEFT_OPENCL_IMAGE='"path"', where they exist
 */
#ifndef WEFT_DETAIL_DESCRIPTOR_H
#define WEFT_DETAIL_DESCRIPTOR_H

#ifndef WEFT_DETAIL_CPU_VARIANTS
#define WEFT_DETAIL_CPU_VARIANTS(X, name)
#endif

#define WEFT_DETAIL_EMBED(label, path)                                                     \
    __asm__(".pushsection .rodata\n.balign 64\n" #label ":\n.incbin \"" path "\"\n" #label \
            "_end:\n.byte 0\n"                                                             \
            ".popsection");                                                                \
    extern const unsigned char label[] __attribute__((visibility("hidden")));              \
    extern const unsigned char label##_end[] __attribute__((visibility("hidden")))

#ifdef WEFT_CUDA_IMAGE
WEFT_DETAIL_EMBED(weft_cuda_image, WEFT_CUDA_IMAGE);
#define WEFT_DETAIL_CUDA_IMAGE {WEFT_IMAGE_CUDA, 0, NULL, weft_cuda_image, weft_cuda_image_end},
#else
#define WEFT_DETAIL_CUDA_IMAGE
#endif

#ifdef WEFT_OPENCL_IMAGE
WEFT_DETAIL_EMBED(weft_opencl_image, WEFT_OPENCL_IMAGE);
#define WEFT_DETAIL_OPENCL_IMAGE {WEFT_IMAGE_OPENCL, 0, NULL, weft_opencl_image, weft_opencl_image_end},
#else
#define WEFT_DETAIL_OPENCL_IMAGE
#endif

/* Weak, because a file that the check device cannot watch defines no watched entries. */
#define WEFT_DETAIL_CPU_ENTRY(name, variant, target, isa) \
    __attribute__((visibility("hidden"), weak)) weft_cpu_entry weft_entry_##name##_##variant;
#define WEFT_DETAIL_CPU_IMAGE(name, variant, target, isa) \
    {target, isa, weft_entry_##name##_##variant, NULL, NULL},

#ifdef WEFT_DETAIL_SURVEY
#include "survey.h"
#define WEFT_DETAIL_ENTRY(name, lane_count, shared_type) \
    WEFT_DETAIL_SURVEY_KERNEL(name, lane_count, shared_type)
#else
#define WEFT_DETAIL_ENTRY(kernel, lane_count, shared_type)                                  \
    WEFT_DETAIL_CHECK_BLOCK(_Static_assert, lane_count, shared_type)                        \
    WEFT_DETAIL_CPU_VARIANTS(WEFT_DETAIL_CPU_ENTRY, kernel)                                 \
    static const weft_image weft_images_##kernel[] = {WEFT_DETAIL_CPU_VARIANTS(             \
        WEFT_DETAIL_CPU_IMAGE, kernel) WEFT_DETAIL_CUDA_IMAGE WEFT_DETAIL_OPENCL_IMAGE{0}}; \
    static weft_kernel_cache weft_cache_##kernel;                                           \
    const weft_kernel kernel##_kernel = {                                                   \
        .version = WEFT_KERNEL_VERSION,                                                     \
        .lanes = (lane_count),                                                              \
        .name = #kernel,                                                                    \
        .file = __FILE__,                                                                   \
        .line = __LINE__,                                                                   \
        .shared_bytes = sizeof(shared_type),                                                \
        .argument_bytes = sizeof(kernel##_arguments),                                       \
        .parameter_count = weft_parameter_count_##kernel,                                   \
        .parameters = weft_parameters_##kernel,                                             \
        .images = weft_images_##kernel,                                                     \
        .image_count = sizeof weft_images_##kernel / sizeof(weft_image) - 1,                \
        .cache = &weft_cache_##kernel,                                                      \
        .argument_type = weft_argument_type_##kernel,                                       \
        .layout = weft_layout_##kernel,                                                     \
    };                                                                                      \
    extern const weft_kernel weft_own_##kernel##_kernel __attribute__((alias(#kernel "_kernel")));
#endif

#endif

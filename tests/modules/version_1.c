/* A descriptor as Weft 0.1 laid it out, and a variable that only has the name and the size of one. */
#include <weft/launch.h>

static void store_seven(const void *arguments, const weft_cpu_launch *launch, uint64_t first, uint64_t end) {
    (void)launch, (void)first, (void)end;
    *((int *const *)arguments)[1] = 7;
}

static const weft_parameter *parameters(void) {
    static const weft_parameter list[] = {{"out", "int", WEFT_PARAMETER_POINTER, 8, 8, 0}};
    return list;
}

static const weft_image images[] = {{WEFT_IMAGE_SERIAL, WEFT_ISA_BASELINE, store_seven, NULL, NULL}};
static weft_kernel_cache cache;

WEFT_API const struct version_1 {
    uint32_t version, lanes;
    const char *name, *file;
    uint32_t line, shared_bytes, argument_bytes, parameter_count;
    const weft_parameter *(*parameters)(void);
    const weft_image *images;
    uint64_t image_count;
    weft_kernel_cache *cache;
} seven_kernel;
const struct version_1 seven_kernel = {1, 256, "seven", "old.c", 1, 1, 16, 1, parameters, images, 1, &cache};

WEFT_API const float blur_kernel[25];
const float blur_kernel[25] = {1, 4, 6, 4, 1, 4, 16, 24, 16, 4};

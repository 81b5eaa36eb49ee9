/* What a descriptor says of a kernel and its arguments, in the public structs. */
#include "core/program.h"

#include <weft/module.h>

weft_status weft_kernel_describe(const weft_kernel *kernel, weft_kernel_info *info) {
    WEFT_REQUIRE(kernel);
    WEFT_REQUIRE(info);
    WEFT_TRY(weft_kernel_check(kernel));
    const weft_kernel_info full = {.size = sizeof full,
                                   .name = kernel->name,
                                   .file = kernel->file,
                                   .line = kernel->line,
                                   .argument_count = kernel->parameter_count,
                                   .argument_bytes = kernel->argument_bytes};
    return weft_options_write(info, &full, sizeof full);
}

static weft_argument_kind kind_of(const weft_parameter *parameter, weft_argument_type type) {
    if (parameter->kind == WEFT_PARAMETER_VIEW)
        return type.rank ? WEFT_ARGUMENT_ARRAY : WEFT_ARGUMENT_TABLE;
    return parameter->kind == WEFT_PARAMETER_POINTER ? WEFT_ARGUMENT_POINTER : WEFT_ARGUMENT_VALUE;
}

weft_status weft_kernel_describe_argument(const weft_kernel *kernel, uint32_t index,
                                          weft_argument_info *info) {
    WEFT_REQUIRE(kernel);
    WEFT_REQUIRE(info);
    WEFT_TRY(weft_kernel_check(kernel));
    if (index >= kernel->parameter_count)
        return weft_fail(WEFT_ERROR_RANGE, "kernel '%s' has %u arguments, and none numbered %u", kernel->name,
                         kernel->parameter_count, index);
    const weft_parameter *parameter = &kernel->parameters()[index];
    const bool is_typed = kernel->version > WEFT_OLDEST_KERNEL_VERSION && kernel->argument_type;
    const weft_argument_type type = is_typed ? kernel->argument_type(index) : (weft_argument_type){0};
    const weft_argument_info full = {.size = sizeof full,
                                     .name = parameter->name,
                                     .type = parameter->type,
                                     .schema = type.schema,
                                     .kind = kind_of(parameter, type),
                                     .offset = parameter->offset,
                                     .bytes = parameter->size,
                                     .element_bytes = type.size,
                                     .element_alignment = type.alignment,
                                     .number_kind = type.number / 256,
                                     .number_size = type.number % 256,
                                     .rank = type.rank,
                                     .signature = parameter->signature,
                                     .is_const = type.is_const,
                                     .is_contiguous = type.is_contiguous,
                                     .is_typed = is_typed};
    return weft_options_write(info, &full, sizeof full);
}

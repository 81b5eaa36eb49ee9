/* What a descriptor says of a kernel and its arguments, in the public structs. */
#include "core/program.h"
#include "table/table.h"

#include <weft/module.h>

/* A reduction's kernel begins with the arguments of detail/reduction.h, of which the last points to results.
 */
enum { REDUCTION_PARAMETERS = 4 };

static uint32_t hidden_count(const weft_kernel *kernel) {
    const bool is_reduction = kernel->parameter_count >= REDUCTION_PARAMETERS &&
                              strcmp(kernel->parameters()[0].name, "weft_terms") == 0;
    return is_reduction ? REDUCTION_PARAMETERS : 0;
}

static weft_argument_type type_from_spelling(const weft_parameter *parameter) {
    const char *suffix = strrchr(parameter->type, '_');
    if (parameter->kind == WEFT_PARAMETER_VIEW)
        return (weft_argument_type){.is_const = suffix && strcmp(suffix, "_const") == 0};
    const bool is_const =
        strncmp(parameter->type, "const ", strlen("const ")) == 0 && !strchr(parameter->type, '*');
    weft_field element = {.type = parameter->type + (is_const ? strlen("const ") : 0)};
    (void)weft_field_read_type(&element);
    return (weft_argument_type){.size = element.size,
                                .alignment = element.alignment,
                                .number = 256 * element.number_kind + element.number_size,
                                .is_const = is_const};
}

static weft_argument_type type_of(const weft_kernel *kernel, uint32_t parameter) {
    const bool is_typed = kernel->version > WEFT_OLDEST_KERNEL_VERSION && kernel->argument_type;
    return is_typed ? kernel->argument_type(parameter) : type_from_spelling(&kernel->parameters()[parameter]);
}

weft_status weft_kernel_describe(const weft_kernel *kernel, weft_kernel_info *info) {
    WEFT_REQUIRE(kernel);
    WEFT_REQUIRE(info);
    WEFT_TRY(weft_kernel_check(kernel));
    const uint32_t hidden = hidden_count(kernel), result = hidden ? type_of(kernel, hidden - 1).number : 0;
    const weft_kernel_info full = {.size = sizeof full,
                                   .name = kernel->name,
                                   .file = kernel->file,
                                   .line = kernel->line,
                                   .argument_count = kernel->parameter_count - hidden,
                                   .argument_bytes = kernel->argument_bytes,
                                   .result_bytes = hidden ? kernel->shared_bytes : 0,
                                   .result_number_kind = result / 256,
                                   .result_number_size = result % 256};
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
    const uint32_t hidden = hidden_count(kernel), count = kernel->parameter_count - hidden;
    if (index >= count)
        return weft_fail(WEFT_ERROR_RANGE, "kernel '%s' has %u arguments, and none numbered %u", kernel->name,
                         count, index);
    const weft_parameter *parameter = &kernel->parameters()[hidden + index];
    const weft_argument_type type = type_of(kernel, hidden + index);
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
                                     .is_contiguous = type.is_contiguous};
    return weft_options_write(info, &full, sizeof full);
}

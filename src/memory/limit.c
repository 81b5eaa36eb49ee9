/** A limit is a resource with a cap and no cache. */
#include "core/error.h"
#include "memory/resource.h"

static const weft_resource_type limit_type = {
    .obtain = weft_resource_obtain_upstream,
    .give_back = weft_resource_give_back_upstream,
};

weft_status weft_limit_create(weft_resource *upstream, size_t max_bytes, const weft_limit_options *options,
                              weft_resource **limit) {
    if (!upstream || !limit)
        return weft_fail(WEFT_ERROR_ARGUMENT,
                         "a limit needs an upstream resource and a place for the result");
    weft_limit_options chosen;
    WEFT_TRY(weft_options_read(&chosen, sizeof chosen, options));
    weft_resource_description description = {.type = &limit_type,
                                             .struct_bytes = sizeof(weft_resource),
                                             .upstream = upstream,
                                             .label = chosen.label ? chosen.label : "limit"};
    WEFT_TRY(weft_resource_new(&description, limit));
    (*limit)->max_footprint = max_bytes;
    return WEFT_OK;
}

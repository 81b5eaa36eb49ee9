#include "backends/opencl/driver.h"

#include "backends/gpu/library.h"

weft_opencl_driver weft_opencl;

#define SYMBOL(function) {#function, &weft_opencl.function},

weft_status weft_opencl_load(void) {
    static const weft_library_symbol symbols[] = {WEFT_OPENCL_FUNCTIONS(SYMBOL)};
    return weft_library_load("libOpenCL.so.1", symbols, sizeof symbols / sizeof *symbols);
}

#define NAMED(result) \
    { result, #result }

static const char *name_of(cl_int result) {
    static const struct {
        cl_int result;
        const char *name;
    } names[] = {
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        NAMED(CL_MEM_COPY_OVERLAP),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_OPERATION),
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i].result == result)
            return names[i].name;
    }
    return "an OpenCL error";
}

weft_status weft_opencl_check(const weft_device *device, cl_int result, const char *action) {
    if (result == CL_SUCCESS)
        return WEFT_OK;
    const bool is_memory = result == CL_OUT_OF_HOST_MEMORY || result == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return weft_fail(is_memory ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE, "%s failed while %s: %s (%d)",
                     device->info.name, action, name_of(result), result);
}

weft_status weft_opencl_check_work(weft_device *device, cl_int result) {
    if (result >= CL_SUCCESS)
        return WEFT_OK;
    weft_device_report_fault(device, "a kernel or a copy faulted: %s (%d)", name_of(result), result);
    return weft_device_check_fault(device);
}

/* Makes one kernel of a built program ready to launch. */
#include "backends/opencl/state.h"

#include <string.h>

enum {
    MOST_BLOCKS_PER_UNIT = 256, /* for grids that cover a range */
    REHEARSAL_BLOCKS = 65534,   /* the widest grid for which PoCL needs no second compilation */
};

/* The sizes come from the compiled kernel, since the descriptor has those that WEFT_TUNE gives a CPU. */
static weft_status measure_block(weft_device *device, weft_program *program, cl_kernel handle) {
    const weft_opencl_hardware *hardware = weft_opencl_device_of(device)->hardware;
    size_t items[3] = {0};
    cl_ulong shared_bytes = 0;
    cl_int result = weft_opencl.clGetKernelWorkGroupInfo(
        handle, hardware->handle, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof items, items, NULL);
    if (result == CL_SUCCESS)
        result = weft_opencl.clGetKernelWorkGroupInfo(handle, hardware->handle, CL_KERNEL_LOCAL_MEM_SIZE,
                                                      sizeof shared_bytes, &shared_bytes, NULL);
    WEFT_TRY(weft_opencl_check(device, result, "loading a kernel"));
    const struct {
        cl_device_info property;
        size_t needed;
        const char *what;
    } limits[] = {
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, items[0], "lanes"},
        {CL_DEVICE_LOCAL_MEM_SIZE, shared_bytes, "bytes of block-shared memory"},
        {CL_DEVICE_MAX_PARAMETER_SIZE, program->kernel->argument_bytes + sizeof(cl_ulong),
         "bytes of arguments"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        const size_t most = weft_opencl_number(hardware->handle, limits[i].property);
        if (limits[i].needed > most)
            return weft_fail(WEFT_ERROR_RANGE, "'%s' needs %zu %s, and %s allows %zu", program->kernel->name,
                             limits[i].needed, limits[i].what, device->info.name, most);
    }
    program->lanes = (uint32_t)items[0];
    if (items[0] > 1)
        program->items_per_block = items[0];
    return WEFT_OK;
}

/*
 * PoCL before 6 makes a new cache entry whenever a kernel's grid is its widest so far. If another queue is
 * running the kernel just then, it releases the wrong entry and aborts. So the first launch is a wide one
 * that does nothing.
 */
static weft_status rehearse(weft_device *device, const weft_kernel *kernel, cl_kernel handle) {
    static const char zeros[WEFT_MAX_ARGUMENT_BYTES];
    const weft_opencl_device *state = weft_opencl_device_of(device);
    cl_int result = CL_SUCCESS;
    cl_command_queue queue = weft_opencl.clCreateCommandQueueWithProperties(
        state->context, state->hardware->handle, NULL, &result);
    WEFT_TRY(weft_opencl_check(device, result, "loading a kernel"));
    result = weft_opencl.clSetKernelArg(handle, 0, kernel->argument_bytes, zeros);
    if (result == CL_SUCCESS)
        result = weft_opencl.clSetKernelArg(handle, 1, sizeof(cl_ulong), zeros);
    if (result == CL_SUCCESS)
        result = weft_opencl.clEnqueueNDRangeKernel(queue, handle, 1, NULL, &(size_t){REHEARSAL_BLOCKS},
                                                    &(size_t){1}, 0, NULL, NULL);
    if (result == CL_SUCCESS)
        result = weft_opencl.clFinish(queue);
    weft_opencl.clReleaseCommandQueue(queue);
    return weft_opencl_check(device, result, "loading a kernel");
}

/* In an image from version 0.1, an underscore follows a kernel's name if OpenCL C has a use for that word. */
static weft_status find_entry(weft_device *device, const weft_program *program, cl_kernel *handle) {
    const size_t bytes = sizeof "weft_entry__" + strlen(program->kernel->name);
    char *name = weft_heap_allocate(bytes);
    if (!name)
        return WEFT_ERROR_MEMORY;
    cl_int result = CL_INVALID_KERNEL_NAME;
    for (int underscores = 0; underscores <= 1 && result == CL_INVALID_KERNEL_NAME; underscores++) {
        (void)snprintf(name, bytes, "weft_entry_%s%.*s", program->kernel->name, underscores, "_");
        *handle = weft_opencl.clCreateKernel(program->loaded_image->handle, name, &result);
    }
    weft_heap_free(name);
    return weft_opencl_check(device, result, "loading a kernel");
}

static weft_status create_kernel(weft_device *device, weft_program *program, cl_kernel *handle) {
    WEFT_TRY(weft_opencl_acquire_image(device, program));
    WEFT_TRY(find_entry(device, program, handle));
    weft_status status = measure_block(device, program, *handle);
    if (status == WEFT_OK && weft_opencl_device_of(device)->hardware->needs_rehearsal)
        status = rehearse(device, program->kernel, *handle);
    if (status != WEFT_OK)
        weft_opencl.clReleaseKernel(*handle);
    return status;
}

weft_status weft_opencl_prepare(weft_device *device, weft_program *program) {
    weft_opencl_kernel *state = weft_heap_allocate(sizeof *state);
    if (!state)
        return WEFT_ERROR_MEMORY;
    const weft_status status = create_kernel(device, program, &state->handle);
    if (status != WEFT_OK) {
        weft_opencl_release_image(device, program);
        weft_heap_free(state);
        return status;
    }
    pthread_mutex_init(&state->lock, NULL);
    program->state = state;
    program->max_cover_blocks = (uint64_t)device->info.compute_units * MOST_BLOCKS_PER_UNIT;
    program->max_item_blocks = program->max_cover_blocks;
    return WEFT_OK;
}

void weft_opencl_unprepare(weft_device *device, weft_program *program) {
    weft_opencl_kernel *state = program->state;
    weft_opencl.clReleaseKernel(state->handle);
    weft_opencl_release_image(device, program);
    weft_heap_free(state);
}

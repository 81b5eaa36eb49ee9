#include "algorithms/job.h"

#include "core/backend.h"
#include "core/unordered.h"
#include "memory/ordering.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weft/memory.h>

enum { STRIPS_FOR_EACH_GPU_UNIT = 8, STEALABLE_STRIPS_FOR_EACH_CORE = 8 };

void weft_job_begin(weft_job *job, weft_queue *queue, const char *name) {
    weft_float_enter(&job->callers_environment);
    job->queue = queue;
    job->name = name;
    job->status = WEFT_OK;
    job->block_count = 0;
    weft_job_require(job, queue != NULL, WEFT_ERROR_ARGUMENT, "queue is NULL");
    if (queue)
        job->status = weft_device_check_usable(queue->device);
    weft_queue_begin_sequence(queue);
}

weft_status weft_job_end(weft_job *job) {
    while (job->block_count > 0)
        weft_resource_discard(weft_queue_for_scratch(job->queue),
                              weft_default_pool(job->queue->device, WEFT_MEMORY_DEVICE),
                              job->blocks[--job->block_count]);
    weft_queue_end_sequence(job->queue);
    weft_float_leave(&job->callers_environment);
    return job->status;
}

void weft_job_require(weft_job *job, bool holds, weft_status status, const char *format, ...) {
    if (holds || !weft_job_is_well(job))
        return;
    char cause[WEFT_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    job->status = weft_fail(status, "%s: %s", job->name, cause);
}

void *weft_job_allocate(weft_job *job, uint64_t count, size_t element_bytes) {
    size_t bytes;
    weft_job_require(
        job, !__builtin_mul_overflow(count, element_bytes, &bytes) && job->block_count < WEFT_JOB_BLOCKS,
        WEFT_ERROR_RANGE, "the scratch memory for so many elements cannot be addressed");
    void *block = NULL;
    if (weft_job_is_well(job))
        job->status = weft_allocate(weft_queue_for_scratch(job->queue), WEFT_MEMORY_DEVICE, bytes, &block);
    if (!weft_job_is_well(job))
        return NULL;
    return job->blocks[job->block_count++] = block;
}

void weft_job_zero(weft_job *job, void *target, size_t bytes) {
    const weft_fill_units_arguments arguments = {
        .count = bytes / sizeof(uint64_t), .target = target, .unit = sizeof(uint64_t)};
    weft_job_launch(job, &weft_fill_units_kernel, weft_cover(arguments.count), &arguments);
}

void weft_job_launch(weft_job *job, const weft_kernel *kernel, weft_grid grid, const void *arguments) {
    if (weft_job_is_well(job))
        job->status = weft_launch(job->queue, kernel, grid, arguments, kernel->argument_bytes);
}

bool weft_job_has_warps(const weft_job *job) {
    return job->queue->device->backend->has_warps;
}

bool weft_job_is_on_cpu(const weft_job *job) {
    return job->queue->device->backend->runs_on_host;
}

bool weft_job_reaches(const weft_job *job, const void *pointer) {
    weft_memory_kind kind;
    return weft_job_is_on_cpu(job) ||
           (weft_device_locate(job->queue->device, pointer, &kind) == WEFT_OK && kind != WEFT_MEMORY_HOST);
}

uint64_t weft_job_strips(const weft_job *job, uint64_t count) {
    const uint64_t units = job->queue->device->info.compute_units;
    const uint64_t most = weft_job_is_on_cpu(job) ? units : units * STRIPS_FOR_EACH_GPU_UNIT;
    const uint64_t worthwhile = weft_pieces_in(count, WEFT_LEAST_STRIP);
    return worthwhile <= 1 ? 1 : weft_detail_smaller(worthwhile, most);
}

uint64_t weft_job_stealable_strips(const weft_job *job, uint64_t count) {
    const uint64_t strips = weft_job_strips(job, count), for_each = count / strips / WEFT_LONG_STRIP;
    if (!weft_job_is_on_cpu(job) || strips == 1 || for_each == 0)
        return strips;
    return strips * weft_detail_smaller(for_each, STEALABLE_STRIPS_FOR_EACH_CORE);
}

void *weft_job_result(weft_job *job, void *wanted, size_t bytes, const void *avoided) {
    if (!wanted || !weft_job_is_well(job))
        return NULL;
    const size_t alignment = bytes & -bytes; /* the most that a type of this size can need */
    const bool is_usable =
        wanted != avoided && (uintptr_t)wanted % alignment == 0 && weft_job_reaches(job, wanted);
    return is_usable ? wanted : weft_job_allocate(job, 1, bytes);
}

void weft_job_deliver_result(weft_job *job, void *wanted, const void *written, size_t bytes) {
    if (weft_job_is_well(job) && written != wanted)
        job->status = weft_copy(job->queue, wanted, written, bytes);
}

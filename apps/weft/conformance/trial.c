#include "trial.h"

#include <stdlib.h>
#include <string.h>
#include <weft/kernel/random.h>

weft_status trial_open(trial *self, const char *device_name) {
    *self = (trial){0};
    WEFT_TRY(weft_device_open(device_name, &self->device));
    WEFT_TRY(weft_queue_create(self->device, NULL, &self->queue));
    return weft_queue_create(self->device, NULL, &self->second_queue);
}

void trial_close(trial *self) {
    weft_queue_destroy(self->second_queue);
    /* The verdict has been given, and a failure to free would only hide its cause. */
    for (size_t i = 0; i < self->array_count; i++)
        (void)weft_free(self->queue, self->arrays[i]);
    for (size_t i = 0; i < self->result_count; i++)
        free(self->results[i].elements);
    weft_queue_destroy(self->queue);
    weft_device_close(self->device);
}

weft_status trial_allocate(trial *self, weft_memory_kind kind, size_t bytes, uint64_t seed, void **array) {
    if (self->array_count == TRIAL_MOST_ARRAYS)
        return weft_error_report(WEFT_ERROR_RANGE, "a check may have at most %d arrays", TRIAL_MOST_ARRAYS);
    WEFT_TRY(weft_allocate(self->queue, kind, bytes, array));
    self->arrays[self->array_count++] = *array;

    const size_t draw_count = bytes / sizeof(weft_random_bits) + 1;
    weft_random_bits *draws = calloc(draw_count, sizeof *draws);
    if (!draws)
        return weft_error_report(WEFT_ERROR_MEMORY, "there is no memory for an input of %zu bytes", bytes);
    for (size_t i = 0; seed && i < draw_count; i++)
        draws[i] = weft_philox(seed, 0, i);
    weft_status status = weft_copy(self->queue, *array, draws, bytes);
    if (status == WEFT_OK)
        status = weft_queue_wait(self->queue);
    free(draws);
    return status;
}

weft_status trial_keep(trial *self, const char *name, const void *elements, size_t count,
                       size_t element_bytes) {
    if (self->result_count == TRIAL_MOST_RESULTS)
        return weft_error_report(WEFT_ERROR_RANGE, "a check may keep at most %d results", TRIAL_MOST_RESULTS);
    unsigned char *copy = calloc(count + 1, element_bytes);
    if (!copy)
        return weft_error_report(WEFT_ERROR_MEMORY, "there is no memory for the %zu elements of '%s'", count,
                                 name);
    self->results[self->result_count++] = (trial_result){name, copy, count, element_bytes};
    return weft_download(self->queue, copy, elements, count, element_bytes);
}

static unsigned long long bits_of(const trial_result *result, size_t index) {
    unsigned long long bits = 0;
    memcpy(&bits, result->elements + index * result->element_bytes,
           result->element_bytes < sizeof bits ? result->element_bytes : sizeof bits);
    return bits;
}

static weft_status compare_result(const trial_result *result, const trial_result *expected) {
    if (result->count != expected->count)
        return weft_error_report(WEFT_ERROR_DEVICE, "%s: there are %zu elements, and %zu on serial",
                                 result->name, result->count, expected->count);
    size_t differing = 0, first = 0;
    for (size_t i = 0, bytes = result->element_bytes; i < result->count; i++)
        if (memcmp(result->elements + i * bytes, expected->elements + i * bytes, bytes) != 0 && !differing++)
            first = i;
    if (!differing)
        return WEFT_OK;
    return weft_error_report(
        WEFT_ERROR_DEVICE, "%s: %zu of %zu elements differ; element %zu is 0x%llx, and 0x%llx on serial",
        result->name, differing, result->count, first, bits_of(result, first), bits_of(expected, first));
}

weft_status trial_compare(const trial *self, const trial *reference) {
    if (self->result_count != reference->result_count)
        return weft_error_report(WEFT_ERROR_DEVICE, "there are %zu results, and %zu on serial",
                                 self->result_count, reference->result_count);
    for (size_t i = 0; i < self->result_count; i++)
        WEFT_TRY(compare_result(&self->results[i], &reference->results[i]));
    return WEFT_OK;
}

/* This is the hash FNV-1a. */
uint32_t trial_checksum(const trial *self) {
    uint32_t checksum = 2166136261U;
    for (const trial_result *result = self->results; result < self->results + self->result_count; result++)
        for (size_t i = 0; i < result->count * result->element_bytes; i++)
            checksum = (checksum ^ result->elements[i]) * 16777619U;
    return checksum;
}

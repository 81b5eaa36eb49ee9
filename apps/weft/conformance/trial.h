/* One run of a check on one device: its queue, its inputs, and the results that it keeps for comparing. */
#ifndef WEFT_APPS_CONFORMANCE_TRIAL_H
#define WEFT_APPS_CONFORMANCE_TRIAL_H

#include <weft/weft.h>

enum { TRIAL_MOST_RESULTS = 64, TRIAL_MOST_ARRAYS = 32 };

typedef struct trial_result {
    const char *name;
    unsigned char *elements;
    size_t count, element_bytes;
} trial_result;

typedef struct trial {
    weft_device *device;
    weft_queue *queue;
    weft_queue *second_queue; /* for work that may overlap the first's */
    void *arrays[TRIAL_MOST_ARRAYS];
    size_t array_count;
    trial_result results[TRIAL_MOST_RESULTS];
    size_t result_count;
} trial;

/* Call trial_close afterwards, even if this fails. */
weft_status trial_open(trial *self, const char *device_name);
void trial_close(trial *self);

/*
 * Allocates an array of zeros, which the trial owns. Both queues may use it at once. With a seed other than
 * 0 it holds random bits, the same for that seed on every device.
 */
weft_status trial_allocate(trial *self, weft_memory_kind kind, size_t bytes, uint64_t seed, void **array);
#define TRIAL_ZEROS(self, array, count) TRIAL_RANDOM(self, array, count, 0)
#define TRIAL_RANDOM(self, array, count, seed) \
    trial_allocate(self, WEFT_MEMORY_DEVICE, sizeof **(array) * (count), seed, (void **)(array))

/* Waits for the first queue, and keeps a copy of the elements. `name` must outlive the trial. */
weft_status trial_keep(trial *self, const char *name, const void *elements, size_t count,
                       size_t element_bytes);
#define TRIAL_KEEP(self, name, elements, count) trial_keep(self, name, elements, count, sizeof *(elements))

/* Fails, naming the first element that differs, unless both trials kept the same bits. */
weft_status trial_compare(const trial *self, const trial *reference);

/* A checksum of all results, by which two machines can be compared. */
uint32_t trial_checksum(const trial *self);

#endif

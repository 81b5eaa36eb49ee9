/* Weighted statistics of durations, in memory that does not grow with their number. */
#ifndef WEFT_PROFILE_DISTRIBUTION_H
#define WEFT_PROFILE_DISTRIBUTION_H

#include <stdint.h>

typedef struct distribution {
    uint64_t count, minimum, maximum;
    double weight, mean, squared_deviations;
    struct bucket *buckets; /* NULL until the first value, or for lack of memory */
} distribution;

/* `weight` is how many occurrences the value stands for. */
void distribution_add(distribution *self, uint64_t value, double weight);

/* Exact where the middle values are alone in their buckets, and otherwise within about 3%. */
double distribution_median(const distribution *self);

double distribution_deviation(const distribution *self);

#endif

/* Arrays of any number type, kept both on the host and on the device under test. */
#ifndef WEFT_TESTS_ALGORITHMS_NUMBERS_H
#define WEFT_TESTS_ALGORITHMS_NUMBERS_H

#include "harness/test.h"

#include <weft/weft.h>

/* The device's elements lie between guard bytes, which numbers_release checks. */
typedef struct numbers {
    weft_span span;
    void *host;
    char *block;
    size_t front_bytes;
} numbers;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH_TYPE(type) for (weft_type type = WEFT_TYPE_INT32; type <= WEFT_TYPE_DOUBLE; type++)

/* Around the edges of warps, pieces, tiles and chunks. */
extern const size_t test_lengths[9];

/* `large`, or `small` on the check device, whose lanes are slow. */
size_t test_length(size_t large, size_t small);

uint64_t random_bits(void);

/* Elements whose bytes are all UNTOUCHED, `offset` elements past an aligned address. */
enum { UNTOUCHED = 0xA5 };
numbers numbers_like(weft_span model, size_t offset);
numbers numbers_create(weft_type type, size_t count);
numbers numbers_of(weft_type type, size_t count, const void *values);
/* Any bit pattern, with many repeats and the type's special values. */
numbers numbers_random(weft_type type, size_t count, size_t offset);
/* The same for integers; for floats, finite values of very different sizes. */
numbers numbers_to_add(weft_type type, size_t count, size_t offset);
void numbers_release(numbers *array);

void numbers_upload(const numbers *array);
void numbers_download(numbers *array);

uint64_t bits_at(const numbers *array, size_t index);
void set_bits_at(numbers *array, size_t index, uint64_t bits);
uint64_t untouched_bits(weft_type type);
long double value_of(weft_type type, uint64_t bits);
uint64_t add_bits(weft_type type, uint64_t left, uint64_t right);
/* As strcmp, in IEEE 754's total order. */
int compare_bits(weft_type type, uint64_t left, uint64_t right);
/* The indices of `count` of the host's keys from `first`, as a stable sort orders them. For free(). */
uint32_t *sorted_order(const numbers *keys, size_t first, size_t count, weft_sort_options options);

#endif

#include "numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <weft/memory.h>

enum { GUARD_BYTES = 256 };

const size_t test_lengths[9] = {0, 1, 31, 33, 513, 1025, 8192, 16385, 40003};

size_t test_length(size_t large, size_t small) {
    return test_device_is("check") ? small : large;
}

uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252U;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static size_t bytes_of(const numbers *array) {
    return array->span.count * array->span.element_bytes;
}

static size_t size_of(weft_type type) {
    return weft_array(NULL, type, 0).element_bytes;
}

static bool is_real(weft_type type) {
    return type == WEFT_TYPE_FLOAT || type == WEFT_TYPE_DOUBLE;
}

static uint64_t bits_of_real(weft_type type, double value) {
    const float single = (float)value;
    uint64_t bits = 0;
    memcpy(&bits, type == WEFT_TYPE_FLOAT ? (const void *)&single : &value, size_of(type));
    return bits;
}

numbers numbers_like(weft_span model, size_t offset) {
    numbers array = {.span = model, .front_bytes = GUARD_BYTES + offset * model.element_bytes};
    const size_t all_bytes = array.front_bytes + bytes_of(&array) + GUARD_BYTES;
    array.host = malloc(bytes_of(&array) + 1);
    assert_non_null(array.host);
    memset(array.host, UNTOUCHED, bytes_of(&array));
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, all_bytes, (void **)&array.block));
    assert_ok(weft_fill(test_queue, array.block, UNTOUCHED, all_bytes));
    array.span.first = array.block + array.front_bytes;
    array.span.live = NULL;
    return array;
}

numbers numbers_create(weft_type type, size_t count) {
    return numbers_like(weft_array(NULL, type, count), 0);
}

numbers numbers_of(weft_type type, size_t count, const void *values) {
    numbers array = numbers_create(type, count);
    memcpy(array.host, values, bytes_of(&array));
    numbers_upload(&array);
    return array;
}

numbers numbers_random(weft_type type, size_t count, size_t offset) {
    numbers array = numbers_like(weft_array(NULL, type, count), offset);
    const uint64_t sign = (uint64_t)1 << (8 * size_of(type) - 1),
                   infinity = is_real(type) ? bits_of_real(type, INFINITY) : 2;
    const uint64_t specials[] = {0, 1, sign, sign - 1, UINT64_MAX, infinity, sign | infinity, infinity + 1};
    for (size_t i = 0; i < count; i++) {
        const uint64_t choice = random_bits() % 64;
        set_bits_at(&array, i,
                    choice < COUNT_OF(specials) ? specials[choice]
                    : choice < 24 && i          ? bits_at(&array, random_bits() % i)
                                                : random_bits());
    }
    numbers_upload(&array);
    return array;
}

numbers numbers_to_add(weft_type type, size_t count, size_t offset) {
    numbers array = numbers_like(weft_array(NULL, type, count), offset);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits();
        set_bits_at(&array, i,
                    is_real(type) ? bits_of_real(type, (double)(int64_t)bits * 0x1p-63 * (1 << bits % 16))
                                  : bits);
    }
    numbers_upload(&array);
    return array;
}

void numbers_release(numbers *array) {
    uint8_t guards[2 * GUARD_BYTES], expected[2 * GUARD_BYTES];
    memset(expected, UNTOUCHED, sizeof expected);
    const char *first = array->block + array->front_bytes;
    assert_ok(weft_copy(test_queue, guards, first - GUARD_BYTES, GUARD_BYTES));
    assert_ok(weft_copy(test_queue, guards + GUARD_BYTES, first + bytes_of(array), GUARD_BYTES));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(guards, expected, sizeof guards);
    assert_ok(weft_free(test_queue, array->block));
    free(array->host);
}

void numbers_upload(const numbers *array) {
    assert_ok(weft_copy(test_queue, array->span.first, array->host, bytes_of(array)));
    assert_ok(weft_queue_wait(test_queue));
}

void numbers_download(numbers *array) {
    assert_ok(weft_copy(test_queue, array->host, array->span.first, bytes_of(array)));
    assert_ok(weft_queue_wait(test_queue));
}

uint64_t bits_at(const numbers *array, size_t index) {
    if (array->span.element_bytes == sizeof(uint64_t))
        return ((const uint64_t *)array->host)[index];
    if (array->span.element_bytes == sizeof(uint32_t))
        return ((const uint32_t *)array->host)[index];
    return ((const uint8_t *)array->host)[index * array->span.element_bytes];
}

void set_bits_at(numbers *array, size_t index, uint64_t bits) {
    if (array->span.element_bytes == sizeof(uint64_t))
        ((uint64_t *)array->host)[index] = bits;
    else if (array->span.element_bytes == sizeof(uint32_t))
        ((uint32_t *)array->host)[index] = (uint32_t)bits;
    else
        memset((char *)array->host + index * array->span.element_bytes, (uint8_t)bits,
               array->span.element_bytes);
}

uint64_t untouched_bits(weft_type type) {
    return UINT64_MAX / 0xFF * UNTOUCHED >> (64 - 8 * size_of(type));
}

static float float_of(uint64_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

long double value_of(weft_type type, uint64_t bits) {
    switch (type) {
    case WEFT_TYPE_INT32:
        return (int32_t)bits;
    case WEFT_TYPE_INT64:
        return (int64_t)bits;
    case WEFT_TYPE_FLOAT:
        return float_of(bits);
    case WEFT_TYPE_DOUBLE:
        return double_of(bits);
    default:
        return bits;
    }
}

uint64_t add_bits(weft_type type, uint64_t left, uint64_t right) {
    if (type == WEFT_TYPE_FLOAT)
        return bits_of_real(type, float_of(left) + float_of(right));
    if (type == WEFT_TYPE_DOUBLE)
        return bits_of_real(type, double_of(left) + double_of(right));
    return type == WEFT_TYPE_INT32 || type == WEFT_TYPE_UINT32 ? (uint32_t)(left + right) : left + right;
}

int compare_bits(weft_type type, uint64_t left, uint64_t right) {
    const int by_bits = (left > right) - (left < right);
    if (type == WEFT_TYPE_UINT32 || type == WEFT_TYPE_UINT64)
        return by_bits;
    const int top = type == WEFT_TYPE_INT32 || type == WEFT_TYPE_FLOAT ? 31 : 63;
    if (left >> top != right >> top)
        return -by_bits;
    return is_real(type) && left >> top ? -by_bits : by_bits;
}

typedef struct ordering {
    const numbers *keys;
    weft_sort_options options;
} ordering;

static int compare_rows(const void *left, const void *right, void *context) {
    const ordering *by = context;
    const uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    const uint64_t mask = by->options.key_bits ? UINT64_MAX >> (64 - by->options.key_bits) : UINT64_MAX;
    const int order =
        compare_bits(by->keys->span.type, bits_at(by->keys, first) & mask, bits_at(by->keys, second) & mask);
    if (order != 0)
        return by->options.descending ? -order : order;
    return (first > second) - (first < second);
}

uint32_t *sorted_order(const numbers *keys, size_t first, size_t count, weft_sort_options options) {
    ordering by = {keys, options};
    uint32_t *rows = calloc(count + 1, sizeof *rows);
    assert_non_null(rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)(first + i);
    qsort_r(rows, count, sizeof *rows, compare_rows, &by);
    return rows;
}

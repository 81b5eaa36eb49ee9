/* On a mock of another vendor's device, a kernel runs unless it uses something that the device lacks. */
#include "needs.kernel.c" /* NOLINT(bugprone-suspicious-include): it declares its kernels */

#include "harness/test.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

static void *allocate(weft_memory_kind kind, size_t bytes) {
    void *block = NULL;
    assert_ok(weft_allocate(test_queue, kind, bytes, &block));
    return block;
}

static bool is_mocked(const char *name) {
    const char *mocked = getenv("MOCK_OPENCL_DEVICE");
    return mocked && strcmp(mocked, name) == 0;
}

TEST(a_plain_kernel_runs_on_every_kind_of_memory) {
    sample *samples = allocate(WEFT_MEMORY_PINNED, 2 * sizeof *samples);
    float *sum = allocate(WEFT_MEMORY_MANAGED, sizeof *sum);
    uint32_t *count = allocate(WEFT_MEMORY_DEVICE, sizeof *count), counted = 0;
    samples[0] = (sample){0.1, 3};
    samples[1] = (sample){0, 7};
    assert_ok(weft_fill(test_queue, count, 0, sizeof *count));
    assert_ok(weft_fill(test_queue, sum, 0xFF, sizeof *sum));
    assert_ok(WEFT_LAUNCH(test_queue, plain, weft_blocks(1), .samples = samples, .sum = sum, .count = count));
    assert_ok(weft_copy(test_queue, &counted, count, sizeof counted));
    assert_ok(weft_queue_wait(test_queue));
    assert_true(samples[1].weight == 0.1 && *sum == 2.5F);
    assert_int_equal(counted, 100);

    /* The device is lost after this, so it is the last test. */
    samples[1].value = -7;
    assert_ok(WEFT_LAUNCH(test_queue, plain, weft_blocks(1), .samples = samples, .sum = sum, .count = count));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "sum > 0");
    (void)weft_free(test_queue, samples), (void)weft_free(test_queue, sum),
        (void)weft_free(test_queue, count);
}

TEST(square_roots_are_correctly_rounded) {
    enum { COUNT = 1 << 16 };
    static float expected[COUNT];
    float *values = allocate(WEFT_MEMORY_PINNED, sizeof expected);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t bits = i < 64 ? i : i == 64 ? 0x7F800000 : i * 32639;
        memcpy(&values[i], &bits, sizeof bits);
        expected[i] = sqrtf(values[i]);
    }
    assert_ok(WEFT_LAUNCH(test_queue, take_roots, weft_cover(COUNT), .values = values, .count = COUNT));
    assert_ok(weft_queue_wait(test_queue));
    assert_memory_equal(values, expected, sizeof expected);
    assert_ok(weft_free(test_queue, values));
}

static void expect_unless_lacking(const weft_kernel *kernel, const char *feature) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    uint32_t *word = allocate(WEFT_MEMORY_MANAGED, sizeof(uint64_t));
    *word = 2;
    const with_double_arguments arguments = {.word = word};
    const weft_status status = weft_launch(test_queue, kernel, weft_blocks(1), &arguments, sizeof arguments);
    if (strstr(info.lacks, feature)) {
        assert_fails(status, WEFT_ERROR_UNAVAILABLE, feature);
        assert_contains(weft_error_message(), kernel->name);
        assert_contains(weft_error_message(), "needs.kernel.c:");
    } else {
        assert_ok(status);
    }
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*word, status == WEFT_OK ? 6 : 2);
    assert_ok(weft_free(test_queue, word));
}

TEST(only_a_kernel_that_uses_what_is_lacking_is_refused) {
    expect_unless_lacking(&with_double_kernel, "double");
    expect_unless_lacking(&with_double_constant_kernel, "double");
    expect_unless_lacking(&with_wide_atomic_kernel, "64-bit atomics");
    expect_unless_lacking(&with_ordered_atomic_kernel, "ordered atomics");
    expect_unless_lacking(&with_system_scope_kernel, "WEFT_SYSTEM");
}

TEST(rocm_takes_more_lanes_than_it_says_but_counts_them_in_32_bits) {
    if (!is_mocked("rocm"))
        skip_test("this is another device");
    expect_unless_lacking(&with_many_lanes_kernel, "lanes");
    assert_fails(WEFT_LAUNCH(test_queue, with_many_lanes, weft_blocks(1 << 23), .word = NULL),
                 WEFT_ERROR_RANGE, "allows 8388607");
}

int main(int argc, char **argv) {
    /* The back end then finds the mock by its soname. */
    void *mock = dlopen(MOCK_LOADER, RTLD_NOW);
    bool (*mock_can_run)(void) = NULL;
    if (!mock)
        return EXIT_FAILURE;
    *(void **)&mock_can_run = dlsym(mock, "mock_can_run");
    if (!mock_can_run())
        skip_program("there is no OpenCL device on the CPU for the mock to run kernels on");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(square_roots_are_correctly_rounded),
        cmocka_unit_test(only_a_kernel_that_uses_what_is_lacking_is_refused),
        cmocka_unit_test(rocm_takes_more_lanes_than_it_says_but_counts_them_in_32_bits),
        cmocka_unit_test(a_plain_kernel_runs_on_every_kind_of_memory)};
    return test_run_on_device(argc, argv, tests, sizeof tests / sizeof *tests);
}

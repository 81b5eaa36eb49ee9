/* Running out of a GPU's memory. */
#include "fixture.h"

static weft_device_info describe_device(void) {
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_device_describe(test_device, &info));
    return info;
}

TEST(more_than_the_device_has_is_refused) {
    void *block = NULL;
    const size_t too_much = describe_device().memory_bytes + 1;
    assert_fails(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, too_much, &block), WEFT_ERROR_MEMORY,
                 "out of memory");
    assert_fails(weft_allocate(test_queue, WEFT_MEMORY_MANAGED, too_much, &block), WEFT_ERROR_MEMORY,
                 "out of memory");
    assert_fails(weft_allocate(test_queue, WEFT_MEMORY_PINNED, (size_t)1 << 46, &block), WEFT_ERROR_MEMORY,
                 "out of memory");
    assert_device_works();
}

TEST(a_full_device_recovers) {
    if (!test_device_is("cuda"))
        skip_test("OpenCL's memory is not taken until it is touched");
    enum { PARTS = 8 };
    const size_t bytes = describe_device().memory_bytes / PARTS + 1;
    void *blocks[PARTS] = {0};
    size_t count = 0;
    weft_status status = WEFT_OK;
    while (count < PARTS &&
           (status = weft_allocate(test_queue, WEFT_MEMORY_DEVICE, bytes, &blocks[count])) == WEFT_OK)
        count++;
    assert_fails(status, WEFT_ERROR_MEMORY, "out of memory");
    assert_true(count > 0);
    assert_device_works();
    for (size_t i = 0; i < count; i++)
        assert_ok(weft_free(test_queue, blocks[i]));
    /* Larger than any block that the pool holds, so it has to give those back first. */
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, count / 2 * bytes + bytes, &blocks[0]));
    assert_ok(weft_free(test_queue, blocks[0]));
    assert_device_works();
}

TEST_MAIN(cmocka_unit_test(more_than_the_device_has_is_refused), cmocka_unit_test(a_full_device_recovers))

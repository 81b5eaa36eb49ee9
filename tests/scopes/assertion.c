/* A program of its own, because a failed assertion stays with the device. */
#include "assertion.h"
#include "transfer.h"

TEST(an_assertion_that_holds_is_silent) {
    uint32_t passed = 0, *on_device = device_zeros(sizeof passed);
    assert_ok(
        WEFT_LAUNCH(test_queue, stay_below, weft_blocks(4), .passed = on_device, .count = 900, .limit = 900));
    take_back(&passed, on_device, sizeof passed);
    assert_int_equal(passed, 900);
}

TEST(one_that_fails_comes_back_at_every_later_wait) {
    const char *const report = "assertion.kernel.c:7: i < arg.limit";
    uint32_t *passed = device_zeros(sizeof *passed);
    assert_ok(
        WEFT_LAUNCH(test_queue, stay_below, weft_blocks(4), .passed = passed, .count = 900, .limit = 100));
    assert_ok(weft_free(test_queue, passed));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, report);
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, report);
}

TEST_MAIN(cmocka_unit_test(an_assertion_that_holds_is_silent),
          cmocka_unit_test(one_that_fails_comes_back_at_every_later_wait))

/* The flags that `weft cc` gives each compiler, seen in what the kernels compute. */
#include "harness/test.h"

#include "rounding.h"

#include <math.h>
#include <weft/weft.h>

enum { COUNT = 1000 };

/* With c = -(a * b) rounded, a fused multiply-add would give the rounding error instead of 0. */
static void run(const weft_kernel *kernel, operation operations[COUNT]) {
    for (int i = 0; i < COUNT; i++) {
        float a = 1 + (float)i / 7, b = 3 + (float)i / 11;
        operations[i] = (operation){.a = a, .b = b, .c = -(a * b), .multiply_add = NAN};
    }
    operations[0] = (operation){.a = 1e-39f, .b = 3, .c = -(1e-39f * 3)};
    void *on_device = NULL;
    size_t bytes = COUNT * sizeof *operations;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, bytes, &on_device));
    assert_ok(weft_copy(test_queue, on_device, operations, bytes));
    operate_arguments arguments = {.operations = on_device, .count = COUNT};
    assert_ok(weft_launch(test_queue, kernel, weft_cover(COUNT), &arguments, sizeof arguments));
    assert_ok(weft_copy(test_queue, operations, on_device, bytes));
    assert_ok(weft_queue_wait(test_queue));
    weft_free(test_queue, on_device);
}

TEST(nothing_is_fused_approximated_or_flushed) {
    operation operations[COUNT];
    run(&operate_kernel, operations);
    for (const operation *each = operations; each < operations + COUNT; each++) {
        assert_true(each->multiply_add == 0);
        assert_true(each->quotient == each->a / each->b);
    }
}

TEST(a_definition_reaches_the_kernel_unchanged) {
    operation operations[COUNT];
    run(&operate_kernel, operations);
    assert_int_equal(operations[0].text_bytes, sizeof "a, $b `c`");
}

TEST(fast_maths_is_close) {
    operation operations[COUNT];
    run(&operate_fast_kernel, operations);
    for (const operation *each = operations; each < operations + COUNT; each++)
        assert_true(fabsf(each->quotient - each->a / each->b) < 1e-6f);
}

TEST_MAIN(cmocka_unit_test(nothing_is_fused_approximated_or_flushed),
          cmocka_unit_test(a_definition_reaches_the_kernel_unchanged), cmocka_unit_test(fast_maths_is_close))

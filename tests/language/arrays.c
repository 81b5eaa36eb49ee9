/* Arrays, and the loops that cover them. */
#include "arrays.kernel.c"

#include "interop/abi.h"
#include "scopes/transfer.h"

#include <stdlib.h>

TEST(a_view_follows_strides_of_any_sign) {
    enum { W = 2, Z = 3, Y = 4, X = 5, COUNT = W * Z * Y * X };
    int32_t source[COUNT], target[COUNT], offsets[] = {1000, -1, 2000};
    for (int i = 0; i < COUNT; i++)
        source[i] = i;
    int32_t *source_on_device = device_copy_of(source, sizeof source),
            *offsets_on_device = device_copy_of(offsets, sizeof offsets);
    const int64_t shape[] = {W, Z, Y, X};
    add_offsets_arguments arguments = {0};
    /* The same for every w, backwards in z, and transposed in y and x. */
    assert_ok(strided_stack_const_wrap(test_queue, source_on_device + (Z - 1) * X * Y, shape,
                                       (int64_t[]){0, -X * Y, 1, Y}, &arguments.in));
    assert_ok(line_const_wrap(test_queue, offsets_on_device, shape, (int64_t[]){2}, &arguments.offsets));
    assert_ok(stack_allocate(test_queue, WEFT_MEMORY_DEVICE, shape, &arguments.out));
    assert_memory_equal(arguments.out.strides, ((int64_t[]){Z * Y * X, Y * X, X, 1}), sizeof shape);
    assert_ok(weft_launch(test_queue, &add_offsets_kernel, weft_cover(COUNT), &arguments, sizeof arguments));
    assert_ok(weft_copy(test_queue, target, arguments.out.data, sizeof target));
    assert_ok(weft_free(test_queue, arguments.out.data));
    take_back(source, source_on_device, sizeof source);
    take_back(offsets, offsets_on_device, sizeof offsets);
    for (int i = 0; i < COUNT; i++) {
        const int x = i % X, y = i / X % Y, z = i / X / Y % Z, w = i / X / Y / Z;
        assert_int_equal(target[i], (Z - 1 - z) * X * Y + y + x * Y + 1000 * (w + 1));
    }
}

static void expect_each_marked_once(const int64_t *shape, weft_grid grid) {
    const size_t count = (size_t)(shape[0] * shape[1] * shape[2]);
    uint8_t *on_host = malloc(count + 1), *on_device = device_zeros(count);
    mark_volume_arguments arguments = {0};
    assert_ok(marks_wrap(test_queue, on_device, shape, NULL, &arguments.out));
    assert_ok(weft_launch(test_queue, shape[0] == 1 ? &mark_area_kernel : &mark_volume_kernel, grid,
                          &arguments, sizeof arguments));
    take_back(on_host, on_device, count);
    size_t marked = 0;
    while (marked < count && on_host[marked] == 1)
        marked++;
    free(on_host);
    assert_int_equal(marked, count);
}

/* Where lanes are threads, wide planes, tiny planes and volumes past 2^19 points are each shared out in their
 * own way. */
TEST(loops_cover_arrays_of_every_shape_with_any_grid) {
    const int64_t shapes[][3] = {{3, 17, 130},   {70, 2, 3},     {1, 100, 5},     {1, 3, 5000},
                                 {35, 250, 257}, {220001, 2, 5}, {1, 1501, 1499}, {1, 750001, 3}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const int64_t points = shapes[i][0] * shapes[i][1] * shapes[i][2];
        if (points > 100000 && (test_device_is("check") || IS_SANITIZED))
            continue;
        expect_each_marked_once(shapes[i], weft_cover(points));
        expect_each_marked_once(shapes[i], shapes[i][0] == 1
                                               ? weft_cover_2d(shapes[i][2], shapes[i][1])
                                               : weft_cover_3d(shapes[i][2], shapes[i][1], shapes[i][0]));
        expect_each_marked_once(shapes[i], weft_blocks(7));
        expect_each_marked_once(shapes[i], weft_blocks(points / 50));
    }
}

static bool is_inside(int at, int extent, int border) {
    return at >= border && at < extent - border;
}

/* A negative border is none, and a wide one leaves nothing. */
TEST(an_interior_leaves_out_its_border) {
    enum { X = 37, Y = 9, Z = 5, AREA = X * Y, VOLUME = AREA * Z };
    const int borders[] = {-1, 0, 1, 2, 3, 19, 40};
    for (size_t i = 0; i < COUNT_OF(borders); i++) {
        uint8_t found[VOLUME + AREA], *on_device = device_zeros(sizeof found);
        mark_interiors_arguments arguments = {.border = borders[i]};
        assert_ok(marks_wrap(test_queue, on_device, (int64_t[]){Z, Y, X}, NULL, &arguments.volume));
        assert_ok(marks_wrap(test_queue, on_device + VOLUME, (int64_t[]){1, Y, X}, NULL, &arguments.area));
        assert_ok(weft_launch(test_queue, &mark_interiors_kernel, weft_cover_3d(X, Y, Z), &arguments,
                              sizeof arguments));
        take_back(found, on_device, sizeof found);
        for (int at = 0; at < VOLUME + AREA; at++) {
            const int x = at % X, y = at / X % Y, z = at / AREA;
            assert_int_equal(found[at], is_inside(x, X, borders[i]) && is_inside(y, Y, borders[i]) &&
                                            (z < Z ? is_inside(z, Z, borders[i]) : y != 4));
        }
    }
}

TEST(an_empty_array_needs_no_memory) {
    marks_view empty;
    assert_ok(marks_allocate(test_queue, WEFT_MEMORY_DEVICE, (int64_t[]){4, 0, 9}, &empty));
    assert_null(empty.data);
    assert_ok(WEFT_LAUNCH(test_queue, mark_volume, weft_blocks(1), .out = empty));
    assert_ok(weft_queue_wait(test_queue));
}

TEST(a_view_that_cannot_be_is_refused_and_so_is_its_launch) {
    float *data = zeros_in(WEFT_MEMORY_PINNED, 64 * sizeof *data);
    const int64_t shape[] = {4, 4};
    sheet_view view;
    assert_fails(sheet_wrap(test_queue, data, (int64_t[]){4, -2}, NULL, &view), WEFT_ERROR_ARGUMENT,
                 "axis 1 has the length -2");
    assert_fails(sheet_wrap(test_queue, data, shape, (int64_t[]){8, 2}, &view), WEFT_ERROR_ARGUMENT,
                 "must be 1, not 2");
    assert_fails(sheet_wrap(test_queue, data, shape, (int64_t[]){INT64_MIN / 4, 1}, &view), WEFT_ERROR_RANGE,
                 "span");
    assert_fails(sheet_allocate(test_queue, WEFT_MEMORY_DEVICE, (int64_t[]){INT64_MAX, 3}, &view),
                 WEFT_ERROR_RANGE, "span");
    assert_fails(sheet_wrap(test_queue, data, NULL, NULL, &view), WEFT_ERROR_ARGUMENT, "shape is NULL");
    assert_fails(sheet_wrap(NULL, data, shape, NULL, &view), WEFT_ERROR_ARGUMENT, "queue is NULL");
    assert_fails(sheet_wrap(test_queue, data, shape, NULL, NULL), WEFT_ERROR_ARGUMENT, "view is NULL");
    assert_fails(
        weft_array_wrap(test_queue, &sheet_array_type, (char *)data + 2, shape, NULL, &(weft_array_view){0}),
        WEFT_ERROR_ARGUMENT, "multiple of 4");
    assert_fails(sheet_wrap(test_queue, NULL, shape, NULL, &view), WEFT_ERROR_ARGUMENT, "data are NULL");
    assert_fails(WEFT_LAUNCH(test_queue, set_element, weft_blocks(1), .out = view), WEFT_ERROR_ARGUMENT,
                 "'out' was left out");
    assert_ok(weft_free(test_queue, data));
}

TEST(a_tensor_becomes_a_view_if_it_fits) {
    float values[2 + 3 * 8] = {0};
    const weft_versioned_tensor good = {.major = 1,
                                        .dl_tensor = {values, WEFT_ON_CPU, 0, 2, WEFT_DLPACK_FLOAT, 32, 1,
                                                      (int64_t[]){3, 4}, (int64_t[]){8, 1},
                                                      2 * sizeof(float)}};
    sheet_view view;
    weft_versioned_tensor bad = good;
    bad.dl_tensor.bits = 64;
    assert_fails(sheet_from_dlpack(test_queue, &bad, &view), WEFT_ERROR_ARGUMENT, "of 64 bits");
    bad = good, bad.dl_tensor.ndim = 1;
    assert_fails(sheet_from_dlpack(test_queue, &bad, &view), WEFT_ERROR_ARGUMENT, "2 dimensions");
    bad = good, bad.major = 2;
    assert_fails(sheet_from_dlpack(test_queue, &bad, &view), WEFT_ERROR_UNAVAILABLE, "DLPack 2.0");
    bad = good, bad.flags = WEFT_DLPACK_READ_ONLY;
    assert_fails(sheet_from_dlpack(test_queue, &bad, &view), WEFT_ERROR_ARGUMENT, "read-only");
    if (!test_device_is("serial") && !test_device_is("threads")) {
        assert_fails(sheet_from_dlpack(test_queue, &good, &view), WEFT_ERROR_ARGUMENT, "cannot reach");
        return;
    }
    sheet_const_view to_read;
    assert_ok(sheet_const_from_dlpack(test_queue, &bad, &to_read));
    assert_ok(sheet_from_dlpack(test_queue, &good, &view));
    assert_ok(WEFT_LAUNCH(test_queue, set_element, weft_blocks(1), .out = view, .row = 2, .column = 3));
    assert_ok(weft_queue_wait(test_queue));
    assert_true(values[2 + 2 * 8 + 3] == 5 && weft_element(to_read, 2, 3) == 5);
}

/* The index is within the allocation, so only the axis's own bound can catch it. A fault stays with its
 * device. */
TEST(the_check_device_reports_an_index_past_its_axis) {
    if (!test_device_is("check"))
        skip_test("only the check device tests indices");
    sheet_view view;
    assert_ok(sheet_allocate(test_queue, WEFT_MEMORY_DEVICE, (int64_t[]){3, 4}, &view));
    assert_ok(WEFT_LAUNCH(test_queue, set_element, weft_blocks(1), .out = view, .row = 1, .column = 4));
    assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "index 4 is outside");
    (void)weft_free(test_queue, view.data);
}

TEST_MAIN(cmocka_unit_test(a_view_follows_strides_of_any_sign),
          cmocka_unit_test(loops_cover_arrays_of_every_shape_with_any_grid),
          cmocka_unit_test(an_interior_leaves_out_its_border),
          cmocka_unit_test(an_empty_array_needs_no_memory),
          cmocka_unit_test(a_view_that_cannot_be_is_refused_and_so_is_its_launch),
          cmocka_unit_test(a_tensor_becomes_a_view_if_it_fits),
          cmocka_unit_test(the_check_device_reports_an_index_past_its_axis))

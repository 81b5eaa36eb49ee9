/* Arrow and DLPack from C, where the sanitizers can watch: lifetimes, malformed input, and lack of memory. */
#include "tables/fixture.h"

#include "core/heap.h"
#include "interop/abi.h"

enum { ROWS = 37, ID = 1, CELLS = 2 /* places among the batch's columns */ };

enum { ON_CUDA = 2 /* kDLCUDA */ };

typedef struct batch {
    weft_arrow_schema schema;
    weft_arrow_array array;
} batch;

static void release(batch *exported) {
    exported->schema.release(&exported->schema);
    exported->array.release(&exported->array);
    assert_true(!exported->schema.release && !exported->array.release);
}

static weft_table *filled(weft_queue *queue, weft_layout layout, weft_memory_kind memory) {
    weft_table *host = sample_create(queue, WEFT_SOA, WEFT_MEMORY_PINNED, 0, 0);
    weft_table *table = sample_create(queue, layout, memory, ROWS + 9, 99);
    sample_add_many(host, ROWS);
    weft_scalar(sample_view_of(host), field) = -0.1;
    assert_ok(weft_table_copy(queue, table, host));
    assert_ok(weft_queue_wait(queue));
    weft_table_destroy(queue, host);
    return table;
}

static void expect_filled(const weft_table *table) {
    weft_table *host = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, ROWS, 99);
    assert_ok(weft_table_copy(test_queue, host, table));
    assert_ok(weft_queue_wait(test_queue));
    sample_expect_many(host, ROWS);
    assert_true(weft_scalar(sample_view_of(host), field) == -0.1);
    weft_table_destroy(test_queue, host);
}

TEST(a_table_goes_through_arrow_and_back) {
    for (int variant = 0; variant < 3 * LAYOUT_COUNT * 2; variant++) {
        weft_table *source = filled(test_queue, WEFT_SOA + variant % 3, variant / 3 % 3);
        weft_table *target = sample_create(test_queue, WEFT_SOA + variant / 3 % 3, variant % 3, 2, 0);
        weft_arrow_options options = {.size = sizeof options, .packs_lists = variant >= 9};
        batch exported;
        assert_ok(weft_arrow_export(test_queue, source, &options, &exported.schema, &exported.array));
        weft_table_destroy(test_queue, source);
        assert_ok(weft_arrow_import(test_queue, target, &exported.schema, &exported.array));
        release(&exported);
        expect_filled(target);
        weft_table_destroy(test_queue, target);
    }
}

TEST(a_device_table_goes_through_arrow_where_it_is) {
    for (int variant = 0; variant < 2 * LAYOUT_COUNT; variant++) {
        weft_table *source = filled(test_queue, WEFT_SOA + variant / 2, WEFT_MEMORY_DEVICE);
        weft_arrow_options options = {.size = sizeof options, .packs_lists = variant % 2};
        weft_arrow_schema schema;
        weft_arrow_device_array array;
        if (test_device_is("check") || test_device_is("opencl")) {
            assert_fails(weft_arrow_export_device(test_queue, source, &options, &schema, &array),
                         WEFT_ERROR_UNAVAILABLE, "to the host");
            weft_table_destroy(test_queue, source);
            continue;
        }
        assert_ok(weft_arrow_export_device(test_queue, source, &options, &schema, &array));
        assert_int_equal(array.device_type, test_device_is("cuda") ? ON_CUDA : WEFT_ON_CPU);
        weft_column ids;
        assert_ok(weft_table_column(source, "id", &ids));
        assert_int_equal(array.array.children[ID]->buffers[1] == ids.first, variant < 2);
        weft_table *target = sample_create(test_queue, WEFT_AOS, WEFT_MEMORY_DEVICE, 0, 0);
        assert_ok(weft_arrow_import_device(test_queue, target, &schema, &array));
        expect_filled(target);
        schema.release(&schema);
        array.array.release(&array.array);
        weft_table_destroy(test_queue, source);
        weft_table_destroy(test_queue, target);
    }
}

TEST(an_exported_column_outlives_its_table_its_batch_and_its_device) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    assert_ok(weft_device_open(test_device_is("serial") ? "threads" : "serial", &device));
    assert_ok(weft_queue_create(device, NULL, &queue));
    weft_table *table = filled(queue, WEFT_SOA, WEFT_MEMORY_HOST);
    const uint64_t *ids = &weft_at(sample_view_of(table), id, 0);
    batch exported;
    weft_versioned_tensor *tensor = NULL;
    assert_ok(weft_arrow_export(queue, table, NULL, &exported.schema, &exported.array));
    assert_ok(weft_dlpack_export(queue, table, "id", &tensor));
    weft_arrow_array column = *exported.array.children[ID];
    exported.array.children[ID]->release = NULL; /* moved out */
    release(&exported);
    weft_table_destroy(queue, table);
    table = sample_create(queue, WEFT_SOA, WEFT_MEMORY_HOST, ROWS + 9, 99);
    assert_ok(weft_table_resize(table, ROWS));
    weft_table_destroy(queue, table);
    weft_queue_destroy(queue);
    weft_device_close(device);

    assert_true(column.buffers[1] == ids && tensor->dl_tensor.data == ids && tensor->flags == 0);
    tensor->deleter(tensor);
    for (uint64_t row = 0; row < ROWS; row++)
        assert_int_equal(ids[row], row + 1);
    column.release(&column);
}

/* Sets `place` to `value` for one import, which must fail with the words. */
#define EXPECT_REFUSED(place, value, words)                                                    \
    do {                                                                                       \
        __typeof__(place) before = (place);                                                    \
        (place) = (value);                                                                     \
        assert_fails(weft_arrow_import(test_queue, target, &exported.schema, &exported.array), \
                     WEFT_ERROR_ARGUMENT, words);                                              \
        (place) = before;                                                                      \
    } while (0)

TEST(a_malformed_batch_is_refused_and_changes_nothing) {
    weft_table *source = filled(test_queue, WEFT_SOA, WEFT_MEMORY_HOST),
               *target = filled(test_queue, WEFT_TILED, WEFT_MEMORY_DEVICE);
    batch exported;
    assert_ok(weft_arrow_export(test_queue, source, NULL, &exported.schema, &exported.array));
    weft_arrow_array *ids = exported.array.children[ID], *cells = exported.array.children[CELLS];
    weft_at(sample_view_of(source), id, 0) = 999;
    EXPECT_REFUSED(exported.array.release, NULL, "was released");
    EXPECT_REFUSED(exported.array.length, -1, "impossible");
    EXPECT_REFUSED(exported.array.offset, 1, "has 37 slots where 38 are needed");
    EXPECT_REFUSED(exported.array.n_children, 1, "children");
    EXPECT_REFUSED(exported.schema.format, "+l", "\"+s\" is needed");
    EXPECT_REFUSED(exported.schema.metadata, "\1\0\0\0\xff\xff\xff\xff", "negative length");
    EXPECT_REFUSED(exported.schema.metadata, "\1\0\0\0\x0f\0\0\0weft.scalar.run\2\0\0\0zz", "scalar 'run'");
    EXPECT_REFUSED(exported.schema.children[ID]->name, "flag",
                   "'flag' of the batch for table 'sample_tiles' is there twice");
    EXPECT_REFUSED(exported.array.children[ID], NULL, "column 'id'");
    EXPECT_REFUSED(ids->offset, INT64_MAX, "column 'id'");
    EXPECT_REFUSED(ids->buffers[1], NULL, "lacks buffer 1");
    EXPECT_REFUSED(ids->null_count, 3, "lacks buffer 0");
    EXPECT_REFUSED(cells->n_buffers, 2, "column 'cells'");
    EXPECT_REFUSED(((int32_t *)cells->buffers[1])[4], 1000, "column 'cells'");
    EXPECT_REFUSED(((int32_t *)cells->buffers[2])[4], -1, "negative offset or size in row 4");
    EXPECT_REFUSED(((int32_t *)cells->buffers[2])[4], INT32_MAX, "more than");
    weft_arrow_device_array elsewhere = {exported.array, .device_id = 77, .device_type = ON_CUDA};
    assert_fails(weft_arrow_import_device(test_queue, target, &exported.schema, &elsewhere),
                 WEFT_ERROR_ARGUMENT, "cuda:77");
    elsewhere.device_type = 10;
    assert_fails(weft_arrow_import_device(test_queue, target, &exported.schema, &elsewhere),
                 WEFT_ERROR_UNAVAILABLE, "type 10");
    assert_fails(weft_arrow_import(test_queue, target, NULL, NULL), WEFT_ERROR_ARGUMENT, "NULL");
    expect_filled(target);
    release(&exported);
    weft_table_destroy(test_queue, source);
    weft_table_destroy(test_queue, target);
}

TEST(a_negative_stride_that_was_divided_as_unsigned_is_understood) {
    weft_table *table = filled(test_queue, WEFT_AOS, WEFT_MEMORY_PINNED);
    uint64_t ids[ROWS];
    for (uint64_t row = 0; row < ROWS; row++)
        ids[row] = row;
    int64_t stride = (int64_t)(-sizeof *ids / sizeof *ids);
    const weft_unversioned_tensor reversed = {.dl_tensor = {&ids[ROWS - 1], WEFT_ON_CPU, 0, 1,
                                                            WEFT_DLPACK_UINT, 64, 1, (int64_t[]){ROWS},
                                                            &stride, 0}};
    assert_ok(weft_dlpack_import_unversioned(test_queue, table, "id", &reversed));
    weft_column column;
    assert_ok(weft_table_column(table, "id", &column));
    for (uint64_t row = 0; row < ROWS; row++)
        assert_int_equal(*(const uint64_t *)((const char *)column.first + row * column.tile_stride),
                         ROWS - 1 - row);
    weft_table_destroy(test_queue, table);
}

TEST(a_malformed_tensor_is_refused_and_changes_nothing) {
    weft_table *table = filled(test_queue, WEFT_AOS, WEFT_MEMORY_DEVICE);
    uint64_t zeros[ROWS] = {0};
    const weft_tensor sound = {zeros, WEFT_ON_CPU, 0, 1, WEFT_DLPACK_UINT, 64, 1, (int64_t[]){ROWS}, NULL, 0};
    weft_tensor flawed[] = {sound, sound, sound, sound, sound, sound};
    flawed[0].data = NULL;
    flawed[1].ndim = 0;
    flawed[2].lanes = 2;
    flawed[3].shape = (int64_t[]){-1};
    flawed[4].strides = (int64_t[]){INT64_MAX / 9};
    flawed[5].shape = NULL;
    for (size_t index = 0; index < sizeof flawed / sizeof *flawed; index++)
        assert_fails(weft_dlpack_import_unversioned(test_queue, table, "id",
                                                    &(weft_unversioned_tensor){.dl_tensor = flawed[index]}),
                     WEFT_ERROR_ARGUMENT, "column 'id'");
    assert_fails(weft_dlpack_import(test_queue, table, "id", &(weft_versioned_tensor){.major = 2}),
                 WEFT_ERROR_UNAVAILABLE, "2.0");
    assert_fails(weft_dlpack_import(test_queue, table, "id", NULL), WEFT_ERROR_ARGUMENT, "NULL");
    expect_filled(table);
    weft_table_destroy(test_queue, table);
}

TEST(a_table_that_overflowed_is_not_exported) {
    weft_table *source = filled(test_queue, WEFT_SOA, WEFT_MEMORY_DEVICE);
    weft_table *small = sample_create(test_queue, WEFT_SOA, WEFT_MEMORY_PINNED, ROWS, 3);
    assert_ok(weft_table_copy(test_queue, small, source));
    batch exported;
    weft_versioned_tensor *tensor = NULL;
    assert_fails(weft_arrow_export(test_queue, small, NULL, &exported.schema, &exported.array),
                 WEFT_ERROR_OVERFLOW, "'sample'");
    assert_fails(weft_dlpack_export(test_queue, small, "id", &tensor), WEFT_ERROR_OVERFLOW, "'sample'");
    weft_table_destroy(test_queue, source);
    weft_table_destroy(test_queue, small);
}

static weft_status exchange(weft_table *source, weft_table *target) {
    batch exported;
    weft_arrow_options options = {.size = sizeof options, .packs_lists = true};
    WEFT_TRY(weft_arrow_export(test_queue, source, &options, &exported.schema, &exported.array));
    weft_status status = weft_arrow_import(test_queue, target, &exported.schema, &exported.array);
    release(&exported);
    WEFT_TRY(status);
    weft_versioned_tensor *tensor = NULL;
    WEFT_TRY(weft_dlpack_export(test_queue, source, "place", &tensor));
    status = weft_dlpack_import(test_queue, target, "place", tensor);
    tensor->deleter(tensor);
    return status;
}

static uint64_t live_blocks(void) {
    uint64_t blocks = 0;
    for (weft_memory_kind kind = WEFT_MEMORY_DEVICE; kind <= WEFT_MEMORY_HOST; kind++) {
        weft_resource_info info = {.size = sizeof info};
        assert_ok(weft_resource_describe(weft_default_pool(test_device, kind), &info));
        blocks += info.live_blocks;
    }
    return blocks;
}

TEST(any_allocation_may_fail) {
    weft_table *source = filled(test_queue, WEFT_TILED, WEFT_MEMORY_HOST),
               *target = filled(test_queue, WEFT_AOS, WEFT_MEMORY_PINNED);
    uint64_t blocks = live_blocks(), failures = 0;
    for (uint64_t nth = 1, has_struck = true; has_struck; nth++) {
        weft_inject_failure(nth);
        weft_status status = exchange(source, target);
        has_struck = !weft_injection_is_pending();
        weft_inject_failure(0);
        assert_true(status == WEFT_OK || (has_struck && status == WEFT_ERROR_MEMORY));
        failures += status != WEFT_OK;
        assert_int_equal(live_blocks(), blocks);
        expect_filled(target);
    }
    assert_true(failures > 20);
    weft_table_destroy(test_queue, source);
    weft_table_destroy(test_queue, target);
}

TEST_MAIN(cmocka_unit_test(a_table_goes_through_arrow_and_back),
          cmocka_unit_test(a_device_table_goes_through_arrow_where_it_is),
          cmocka_unit_test(an_exported_column_outlives_its_table_its_batch_and_its_device),
          cmocka_unit_test(a_malformed_batch_is_refused_and_changes_nothing),
          cmocka_unit_test(a_negative_stride_that_was_divided_as_unsigned_is_understood),
          cmocka_unit_test(a_malformed_tensor_is_refused_and_changes_nothing),
          cmocka_unit_test(a_table_that_overflowed_is_not_exported),
          cmocka_unit_test(any_allocation_may_fail))

/* Compiling, loading, describing and launching modules. */
#include "fixture.h"
#include "sums.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(a_kernel_runs_with_its_definitions_and_headers) {
    assert_int_equal(mkdir("a $(folder) #1", S_IRWXU), 0);
    scratch_write("a $(folder) #1/base.h", "enum { BASE = 40 };\n");
    const weft_module_options options = {.size = sizeof options,
                                         .include_folders = WORDS("a $(folder) #1"),
                                         .definitions = WORDS("TEXT=\"`touch x`;\"")};
    weft_module *module = NULL;
    assert_ok(
        weft_module_compile(STORING("#include <base.h>\n", "BASE + (int)sizeof TEXT"), &options, &module));
    assert_int_equal(stored_by(module), 40 + sizeof "`touch x`;");
    assert_int_equal(scratch_count("."), 1);
    weft_module_destroy(module);
}

TEST(a_file_is_read_once_and_finds_the_headers_beside_it) {
    assert_int_equal(mkdir("kernels", S_IRWXU), 0);
    scratch_write("base.h", "enum { BASE = 5 };\n");
    scratch_write("kernels/a \"b\".c", STORING("\xef\xbb\xbf#include \"../base.h\"\r\n", "BASE + __LINE__"));
    weft_module *module = NULL;
    assert_ok(weft_module_compile_file("kernels/a \"b\".c", NULL, &module));
    assert_int_equal(unlink("kernels/a \"b\".c"), 0);
    assert_int_equal(stored_by(module), 5 + 4);
    weft_module_destroy(module);
    assert_fails(weft_module_compile_file("absent.c", NULL, &module), WEFT_ERROR_SYSTEM, "absent.c");
}

TEST(a_mistake_is_a_status_with_its_line) {
    weft_module *module = NULL;
    assert_fails(weft_module_compile(STORING("", "undeclared"), NULL, &module), WEFT_ERROR_COMPILE,
                 "\nsource.c:3:");
    assert_contains(weft_error_message(), "undeclared");
    assert_null(module);
    weft_module_options options = {.size = sizeof options, .name = "cell 7"};
    assert_fails(weft_module_compile(STORING("", "weft_max(1, )"), &options, &module), WEFT_ERROR_COMPILE,
                 "cell 7:3:");
    options.compiler = WORDS("no-such-compiler");
    assert_fails(weft_module_compile("", &options, &module), WEFT_ERROR_UNAVAILABLE, "no-such-compiler");
    options.definitions = WORDS("-fplugin=x");
    assert_fails(weft_module_compile("", &options, &module), WEFT_ERROR_ARGUMENT, "-fplugin=x");
}

TEST(a_mistake_for_one_target_fails_its_launch) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(STORING("#ifndef WEFT_TARGET_DESCRIPTOR\n#error not here\n#endif\n", "1"),
                                  NULL, &module));
    assert_fails(try_to_store(module, &(int32_t){0}), WEFT_ERROR_COMPILE, "source.c:2:");
    weft_module_destroy(module);
}

TEST(arguments_that_differ_between_targets_are_refused) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(
        "#include <weft/kernel.h>\n"
        "#ifdef WEFT_TARGET_DESCRIPTOR\ntypedef int64_t word;\n#else\ntypedef int32_t word;\n#endif\n"
        "WEFT_DEFINE_KERNEL(odd, block, arg, VALUE(word, first)) {}\n",
        NULL, &module));
    assert_int_not_equal(weft_module_prepare(module, test_device), WEFT_OK);
    weft_module_destroy(module);
}

TEST(a_device_goes_on_after_a_failed_assertion) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile("#include <weft/kernel.h>\n"
                                  "WEFT_DEFINE_KERNEL(fail, block, arg, VALUE(int64_t, fine)) {\n"
                                  "    WEFT_ONCE(block) (void)weft_assert(block, arg.fine);\n"
                                  "}\n",
                                  NULL, &module));
    for (int64_t round = 0; round < 4; round++) {
        const int64_t arguments[] = {0, round % 2};
        assert_ok(weft_launch(test_queue, weft_module_kernel(module, 0), weft_blocks(1), arguments,
                              sizeof arguments));
        if (round % 2)
            assert_ok(weft_queue_wait(test_queue));
        else
            assert_fails(weft_queue_wait(test_queue), WEFT_ERROR_DEVICE, "source.c:3: arg.fine");
        assert_ok(weft_device_clear_fault(test_device));
    }
    weft_module_destroy(module);
}

TEST(check_finds_a_race_in_a_module) {
    if (!test_device_is("check"))
        skip_test("only check finds races");
    weft_module *module = NULL;
    assert_ok(weft_module_compile("#include <weft/kernel.h>\n"
                                  "WEFT_DEFINE_KERNEL(race, block, arg, POINTER(int32_t, out)) {\n"
                                  "    WEFT_LANES(block, i, 2) *arg.out = i;\n"
                                  "}\n",
                                  NULL, &module));
    assert_fails(try_to_store(module, &(int32_t){0}), WEFT_ERROR_DEVICE, "source.c:3");
    assert_ok(weft_device_clear_fault(test_device));
    weft_module_destroy(module);
}

static weft_argument_info argument_of(const weft_kernel *kernel, uint32_t index) {
    weft_argument_info info = {.size = sizeof info};
    assert_ok(weft_kernel_describe_argument(kernel, index, &info));
    return info;
}

TEST(kernels_and_schemas_are_listed_and_described) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(
        "#include <weft/kernel.h>\n#include <weft/schema.h>\n"
        "#define HITS(SCALAR, COLUMN, JAGGED) COLUMN(float, x)\n"
        "WEFT_TABLE(unused, HITS, WEFT_AOS);\nWEFT_TABLE(hits, HITS, WEFT_SOA);\n"
        "typedef struct pair { double a; char b; } pair;\ntypedef int16_t triple[3];\n"
        "WEFT_DEFINE_KERNEL(second, block, arg, VALUE(double, factor), POINTER(const triple, in),\n"
        "                   POINTER(pair, out), VIEW(hits_const, hits)) {}\n"
        "WEFT_DEFINE_KERNEL(first, block, arg, VALUE(bool, flag)) {}\n",
        NULL, &module));
    const weft_kernel *kernel = NULL;
    const weft_schema *schema = NULL;
    assert_ok(weft_module_find_kernel(module, "second", &kernel));
    assert_ptr_equal(kernel, weft_module_kernel(module, 1));
    assert_null(weft_module_kernel(module, 2));
    assert_ok(weft_module_find_schema(module, "unused", &schema));
    assert_int_equal(schema->layout, WEFT_AOS);
    assert_fails(weft_module_find_schema(module, "hit", &schema), WEFT_ERROR_ARGUMENT, "it has hits, unused");

    weft_kernel_info info = {.size = sizeof info};
    assert_ok(weft_kernel_describe(kernel, &info));
    assert_string_equal(info.file, "source.c");
    assert_int_equal(info.argument_count, 4);
    const weft_argument_info factor = argument_of(kernel, 0), in = argument_of(kernel, 1),
                             out = argument_of(kernel, 2), hits = argument_of(kernel, 3);
    assert_true(factor.kind == WEFT_ARGUMENT_VALUE && factor.number_kind == WEFT_NUMBER_FLOAT &&
                factor.bytes == 8);
    assert_true(in.is_const && in.number_kind == WEFT_NUMBER_SIGNED && in.number_size == 2 &&
                in.element_bytes == 6);
    assert_true(!out.is_const && out.number_kind == WEFT_NUMBER_NONE && out.element_bytes == 16);
    assert_true(hits.kind == WEFT_ARGUMENT_TABLE && hits.is_const &&
                hits.schema == weft_module_schema(module, 0));
    assert_fails(weft_kernel_describe_argument(kernel, 4, &(weft_argument_info){.size = sizeof hits}),
                 WEFT_ERROR_RANGE, "4 arguments");
    weft_module_destroy(module);
}

static void *prepare(void *module) {
    return weft_module_prepare(module, test_device) == WEFT_OK ? module : NULL;
}

TEST(threads_that_come_together_compile_once) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(STORING("", "3"), NULL, &module));
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, prepare, module), 0);
    for (size_t i = 0; i < 4; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    assert_int_equal(stored_by(module), 3);
    assert_in_range(weft_module_compilation_count(module), 2, test_device_is("check") ? 4 : 2);
    weft_module_destroy(module);
}

TEST(a_shared_object_is_loaded_again_and_again) {
    for (int round = 0; round < 3; round++) {
        weft_module *module = NULL;
        assert_ok(weft_module_load(PLUGIN, &module));
        const weft_schema *schema = weft_module_schema(module, 0);
        assert_int_equal(schema->signature, lists_signature);
        weft_table *table = NULL;
        assert_ok(weft_table_create(
            test_queue, schema,
            &(weft_table_options){.size = sizeof(weft_table_options), .memory = WEFT_MEMORY_PINNED}, &table));
        assert_ok(weft_table_resize(table, 2));
        const sum_rows_arguments arguments = {.rows = lists_view_of(table)};
        weft_scalar(arguments.rows, offset) = 2.5F;
        assert_ok(weft_launch(test_queue, weft_module_kernel(module, 0), weft_cover(2), &arguments,
                              sizeof arguments));
        assert_ok(weft_queue_wait(test_queue));
        assert_true(weft_at(arguments.rows, total, 1) == 2.5F);
        weft_table_destroy(NULL, table);
        weft_module_destroy(module);
    }
}

TEST(a_descriptor_of_version_1_is_loaded) {
    weft_module *module = NULL;
    assert_ok(weft_module_load(OLD_PLUGIN, &module));
    assert_null(weft_module_kernel(module, 1));
    const weft_argument_info out = argument_of(weft_module_kernel(module, 0), 0);
    assert_true(out.kind == WEFT_ARGUMENT_POINTER && out.number_kind == WEFT_NUMBER_SIGNED && !out.is_const);
    if (test_device_is("serial"))
        assert_int_equal(stored_by(module), 7);
    else
        assert_fails(weft_module_prepare(module, test_device), WEFT_ERROR_UNAVAILABLE,
                     "was not compiled for");
    weft_module_destroy(module);
}

TEST(what_is_no_shared_object_is_refused) {
    weft_module *module = NULL;
    scratch_write("text.so", "hello");
    assert_fails(weft_module_load("text.so", &module), WEFT_ERROR_ARGUMENT, "not a shared object");
    scratch_run(0, "cp", PLUGIN, "short.so");
    assert_int_equal(truncate("short.so", 3000), 0);
    assert_fails(weft_module_load("short.so", &module), WEFT_ERROR_ARGUMENT, "cut short");
}

TEST_MAIN(scratch_test(a_kernel_runs_with_its_definitions_and_headers),
          scratch_test(a_file_is_read_once_and_finds_the_headers_beside_it),
          cmocka_unit_test(a_mistake_is_a_status_with_its_line),
          cmocka_unit_test(a_mistake_for_one_target_fails_its_launch),
          cmocka_unit_test(arguments_that_differ_between_targets_are_refused),
          cmocka_unit_test(a_device_goes_on_after_a_failed_assertion),
          cmocka_unit_test(check_finds_a_race_in_a_module),
          cmocka_unit_test(kernels_and_schemas_are_listed_and_described),
          cmocka_unit_test(threads_that_come_together_compile_once),
          cmocka_unit_test(a_shared_object_is_loaded_again_and_again),
          cmocka_unit_test(a_descriptor_of_version_1_is_loaded),
          scratch_test(what_is_no_shared_object_is_refused))

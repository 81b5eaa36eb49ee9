/* The beginner's mistakes of docs/tutorial.md. Each message must name the fix, and the fix must work. */
#include "mistakes.h"
#include "harness/scratch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/weft.h>

#define WEFT_CC getenv("WEFT"), "cc"

/* The helper is on line 4, and is called on line 5. */
static void write_kernel(const char *helper) {
    char text[512];
    snprintf(text, sizeof text,
             "#include <weft/kernel.h>\n#define ROOTS(VALUE, POINTER, VIEW) POINTER(float, x)\n"
             "WEFT_DECLARE_KERNEL(roots, ROOTS);\n%s\n"
             "WEFT_KERNEL(roots, block, arg) { WEFT_FOR(block, i, 9) take_root(&arg.x[i]); }\n",
             helper);
    scratch_write("roots.kernel.c", text);
}

static const char right_helper[] =
    "WEFT_FUNCTION void take_root(WEFT_GLOBAL float *x) { *x = weft_sqrt(*x); }";

static void expect_advice(const char *helper, const char *targets, const char *tool, const char *advice) {
    write_kernel(helper);
    const char *output = scratch_run(1, WEFT_CC, targets, tool, "roots.kernel.c");
    assert_contains(output, "roots.kernel.c");
    assert_contains(output, advice);
    write_kernel(right_helper);
    scratch_run(0, WEFT_CC, targets, tool, "roots.kernel.c");
}

TEST(a_kernel_file_given_to_the_c_compiler) {
    write_kernel(right_helper);
    assert_contains(scratch_run(1, getenv("CC"), "-I", getenv("WEFT_HEADERS"), "-c", "roots.kernel.c"),
                    "give them to weft_add_kernels");
    scratch_run(0, WEFT_CC, "--targets=serial,baseline", "roots.kernel.c");
}

TEST(a_helper_that_is_not_marked) {
    const char *nvcc = getenv("NVCC");
    char tool[PATH_MAX];
    if (!nvcc || access(nvcc, X_OK) != 0)
        skip_test("only nvcc minds, and this build has none");
    snprintf(tool, sizeof tool, "--nvcc=%s", nvcc);
    expect_advice("static void take_root(float *x) { *x = 0; }", "--targets=cuda", tool,
                  "helpers need WEFT_FUNCTION");
}

TEST(a_helper_written_as_host_code) {
    if (!*scratch_run(0, "sh", "-c", "command -v clang || true"))
        skip_test("there is no clang to check the OpenCL form");
    expect_advice("WEFT_FUNCTION void take_root(float *x) { *x = 0; }", "--targets=opencl", "--clang=clang",
                  "a pointer needs WEFT_GLOBAL");
    expect_advice("WEFT_FUNCTION void take_root(WEFT_GLOBAL float *x) { *x = sqrtf(*x); }",
                  "--targets=opencl", "--clang=clang", "kernels have weft_sqrt");
}

TEST(a_host_pointer_and_a_view_left_out) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    weft_table *table = NULL;
    void *allocated = NULL;
    uint64_t count = 1;
    assert_ok(weft_device_open("check", &device));
    assert_ok(weft_queue_create(device, NULL, &queue));
    assert_ok(weft_table_create(queue, &items_schema, NULL, &table));
    assert_ok(weft_allocate(queue, WEFT_MEMORY_DEVICE, sizeof count, &allocated));
    const items_const_view items = items_const_view_of(table);

    assert_fails(WEFT_LAUNCH(queue, count_items, weft_blocks(1), .items = items, .count = &count),
                 WEFT_ERROR_ARGUMENT, "get it from weft_allocate");
    assert_fails(WEFT_LAUNCH(queue, count_items, weft_blocks(1), .count = allocated), WEFT_ERROR_ARGUMENT,
                 "the view 'items' was left out");
    assert_ok(WEFT_LAUNCH(queue, count_items, weft_blocks(1), .items = items, .count = allocated));
    assert_ok(weft_copy(queue, &count, allocated, sizeof count));
    assert_ok(weft_queue_wait(queue));
    assert_int_equal(count, 0);

    assert_ok(weft_free(queue, allocated));
    weft_table_destroy(queue, table);
    weft_queue_destroy(queue);
    weft_device_close(device);
}

TEST_MAIN_NO_DEVICE(scratch_test(a_kernel_file_given_to_the_c_compiler),
                    scratch_test(a_helper_that_is_not_marked), scratch_test(a_helper_written_as_host_code),
                    cmocka_unit_test(a_host_pointer_and_a_view_left_out))

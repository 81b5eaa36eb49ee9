/* A mistake in a kernel gets one message, at the user's line, that fits it. */
#include "fixture.h"

/* An error, its line of source with a caret, the step that failed, and a hint. */
enum { MOST_LINES = 5, MOST_BYTES = 700 };

/* Compiles set.c, which must fail with one short message at `place` that has the `words`. */
static const char *expect_error(const char *targets, const char *compiler, const char *place,
                                const char *words) {
    const char *messages =
        scratch_run(1, WEFT_CC, targets, compiler, "--cuda-architectures=90-virtual", "set.c");
    assert_contains(messages, words);
    if (strncmp(messages, place, strlen(place)) != 0 || count_in(messages, "error:") != 1 ||
        count_in(messages, "\n") > MOST_LINES || strlen(messages) > MOST_BYTES)
        fail_msg("this is not one short message at %s:\n%s", place, messages);
    return messages;
}

/* The kernel is on line 3, and `body` on line 4. */
static void write_block_kernel(const char *types, const char *lanes, const char *body) {
    char text[1024];
    snprintf(text, sizeof text,
             "#include <weft/kernel.h>\n%s\nWEFT_DEFINE_KERNEL_WITH(set, block, arg, %s, tile, shared, "
             "POINTER(float, x), VALUE(value, given)) {\n%s\n}\n",
             types, lanes, body);
    scratch_write("set.c", text);
}

TEST(an_error_is_shown_once_with_its_line) {
    write_kernel("set.c", "", "arg.x[i] = undeclared_name;");
    scratch_write("set.o", "earlier");
    expect_error("--targets=serial,threads,opencl", "--nvcc=", "set.c:6:", "undeclared_name");
    assert_string_equal(scratch_read("set.o"), "earlier");
}

TEST(a_warning_is_shown_once) {
    write_kernel("set.c", "", "int idle; arg.x[i] = 1;");
    const char *messages = scratch_run(0, WEFT_CC, "--targets=serial,threads,baseline", "-Wall", "set.c");
    assert_int_equal(count_in(messages, "warning:"), 1);
    scratch_run(1, WEFT_CC, ONE_TARGET, "-Wall", "-Werror", "set.c");
}

TEST(remarks_that_were_asked_for_are_shown) {
    write_kernel("set.c", "", "arg.x[i] = 1;");
#ifdef __clang__
    const char *flag = "-Rpass=loop-vectorize";
#else
    const char *flag = "-fopt-info-vec";
#endif
    assert_contains(scratch_run(0, WEFT_CC, ONE_TARGET, flag, "set.c"), "vectorized");
}

TEST(summing_a_struct_is_one_error_in_the_collective) {
    write_block_kernel("typedef struct { float a, b; } tile, value;", "32",
                       "WEFT_BLOCK_SUM(block, i, 4, arg.given);");
    assert_contains(expect_error(ONE_TARGET, "--nvcc=", "set.c:4:", "in WEFT_BLOCK_SUM"), "takes a struct");
    if (has_clang())
        expect_error(ONE_TARGET, "--cc=clang", "set.c:4:", "in WEFT_BLOCK_SUM");
}

TEST(matrices_that_do_not_match_are_refused) {
    write_kernel("set.c", "", "float a[2][2] = {{1}}, v[3] = {1}, out[2]; weft_matrix_apply(out, a, v);");
    assert_contains(scratch_run(1, WEFT_CC, ONE_TARGET, "set.c"), "differ in size or number type");
    write_kernel("set.c", "",
                 "float a[2][2] = {{1}}, out[2]; double v[2] = {1}; weft_matrix_apply(out, a, v);");
    assert_contains(scratch_run(1, WEFT_CC, ONE_TARGET, "set.c"), "differ in size or number type");
}

TEST(a_missing_address_space_is_found_at_build_time) {
    if (!has_clang())
        skip_test("clang is not installed");
    write_kernel("set.c", "", "float *first = arg.x; first[i] = weft_min(weft_max(1, 2), weft_min(3, 4));");
    expect_error("--targets=opencl", "--nvcc=", "set.c:6:", "WEFT_GLOBAL");
    scratch_run(0, WEFT_CC, "--targets=opencl", "--clang=", "set.c");
}

TEST(a_helper_without_its_mark_is_explained) {
    write_kernel("set.c", "float one(void) { return 1; }", "arg.x[i] = one();");
    assert_contains(scratch_run(1, WEFT_CC, ONE_TARGET, "set.c"), "WEFT_FUNCTION");
}

TEST(a_block_past_a_limit_is_refused_with_the_figures) {
    write_block_kernel("typedef struct { char bytes[65536]; } tile; typedef int value;", "32", "");
    assert_null(strstr(expect_error(ONE_TARGET, "--nvcc=", "set.c:3:",
                                    "65536 bytes of block-shared memory, and the limit is 48128"),
                       "pointer"));
    write_block_kernel("typedef int tile, value;", "48", "");
    expect_error(ONE_TARGET, "--nvcc=", "set.c:3:", "48 lanes");
    write_block_kernel("typedef struct { char bytes[WEFT_TUNE(1, 50000)]; } tile; typedef int value;", "32",
                       "");
    if (has_clang())
        expect_error("--targets=opencl",
                     "--nvcc=", "set.c:3:", "50000 bytes of block-shared memory on a GPU");
}

static void expect_differing_types_refused(const char *targets, const char *compiler) {
    write_block_kernel("typedef struct { int some[WEFT_TUNE(1, 2)]; } value, tile;", "32", "");
    expect_error(targets, compiler, "set.c", "kernel set has another size or alignment");
    write_kernel("set.c", "", "long double third = arg.x[i]; arg.x[i] = (float)(third / 3);");
    expect_error(targets, compiler, "set.c", "no long double");
}

TEST(types_that_opencl_lays_out_otherwise_are_refused) {
    if (!has_clang())
        skip_test("clang is not installed");
    expect_differing_types_refused("--targets=opencl", "--nvcc=");
}

TEST(types_that_cuda_lays_out_otherwise_are_refused) {
    char nvcc[PATH_MAX];
    use_nvcc_or_skip(nvcc);
    expect_differing_types_refused("--targets=cuda", nvcc);
}

TEST(types_that_one_cpu_target_lays_out_otherwise_are_refused) {
    write_block_kernel("#ifdef WEFT_TARGET_THREADS\n#define short int\n#endif\ntypedef short value, tile;",
                       "32", "");
    expect_error("--targets=serial,threads,baseline", "--nvcc=", "set.c:6:", "another size or alignment");
}

TEST(an_error_from_nvcc_names_the_line) {
    char nvcc[PATH_MAX];
    use_nvcc_or_skip(nvcc);
    write_kernel("set.c", "", "float class = 1; arg.x[i] = class;");
    expect_error("--targets=cuda", nvcc, "set.c(6)", "as C++");
}

static void expect_warning(const char *preamble, const char *statement, const char *words) {
    write_kernel("set.c", preamble, statement);
    const char *messages = scratch_run(0, WEFT_CC, ONE_TARGET, "set.c");
    assert_contains(messages, "set.c:6:");
    assert_contains(messages, words);
    assert_int_equal(count_in(messages, "warning:"), 1);
}

TEST(what_c_leaves_to_the_compiler_gets_a_warning) {
    expect_warning("WEFT_FUNCTION int less(int a, int b) { return a - b; }",
                   "int n = 0; arg.x[i] = less(n++, n++);", "'n'");
    expect_warning("enum side { LEFT, RIGHT };", "enum side s = (enum side)(i % 2); arg.x[i] = s - 1 < 0;",
                   "unsigned");
    expect_warning("#include <math.h>", "arg.x[i] = sin(arg.x[i]) + fabs(arg.x[i]);", "'sin' of <math.h>");
    scratch_run(0, WEFT_CC, ONE_TARGET, "-Wall", "-Werror", "set.c");
    assert_string_equal(scratch_run(0, WEFT_CC, ONE_TARGET, "--fast-math", "set.c"), "");
}

TEST_MAIN_NO_DEVICE(scratch_test(an_error_is_shown_once_with_its_line), scratch_test(a_warning_is_shown_once),
                    scratch_test(remarks_that_were_asked_for_are_shown),
                    scratch_test(summing_a_struct_is_one_error_in_the_collective),
                    scratch_test(matrices_that_do_not_match_are_refused),
                    scratch_test(a_missing_address_space_is_found_at_build_time),
                    scratch_test(a_helper_without_its_mark_is_explained),
                    scratch_test(a_block_past_a_limit_is_refused_with_the_figures),
                    scratch_test(types_that_opencl_lays_out_otherwise_are_refused),
                    scratch_test(types_that_cuda_lays_out_otherwise_are_refused),
                    scratch_test(types_that_one_cpu_target_lays_out_otherwise_are_refused),
                    scratch_test(an_error_from_nvcc_names_the_line),
                    scratch_test(what_c_leaves_to_the_compiler_gets_a_warning))

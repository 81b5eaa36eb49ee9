/* `weft cc --report`. */
#include "fixture.h"

static void write_kernels(void) {
    scratch_write("helper.h", "WEFT_FUNCTION void bump(weft_block block, WEFT_GLOBAL float *x, int n) {\n"
                              "    WEFT_LANES(block, i, n) x[i] += 1;\n"
                              "}\n");
    scratch_write("two.c",
                  "#include <weft/kernel.h>\n"
                  "#include \"helper.h\"\n"
                  "WEFT_DEFINE_KERNEL(scale, block, arg, POINTER(float, x), VALUE(int, n)) {\n"
                  "\tWEFT_FOR(block, i, arg.n) arg.x[i] *= 2;\n"
                  "    bump(block, arg.x, arg.n);\n"
                  "}\n"
                  "typedef struct { float values[500]; } tile;\n"
                  "WEFT_DEFINE_KERNEL_WITH(scale_more, block, arg, 64, tile, shared, POINTER(float, x), "
                  "VALUE(int, n)) {\n"
                  "    WEFT_LANES(block, i, arg.n) {\n"
                  "        shared->values[i] = arg.x[i];\n"
                  "        while (shared->values[i] > 1) shared->values[i] = shared->values[i] / 3 - 1;\n"
                  "    }\n"
                  "    weft_barrier(block);\n"
                  "    WEFT_ONCE(block) arg.x[0] = shared->values[arg.n / 2];\n"
                  "}\n");
}

static const char *expect_loops_reported(const char *compiler) {
    write_kernels();
    const char *report =
        scratch_run(0, WEFT_CC, "--report", compiler, "--targets=serial,threads,baseline", "two.c");
    const char *second = strstr(report, "two.c:8: kernel scale_more\n");
    assert_contains(report, "two.c:3: kernel scale\n");
    assert_non_null(second);
    assert_contains(report, "two.c:4:   baseline: WEFT_FOR vectorised");
    assert_contains(report, "helper.h:2:   baseline: WEFT_LANES vectorised");
    assert_contains(second, "two.c:11:   baseline: loop not vectorised");
    assert_int_equal(count_in(report, "WEFT_FOR"), 1);
    assert_null(strstr(second, "helper.h"));
    return second;
}

TEST(gcc_says_which_loops_are_vectorised) {
    assert_contains(expect_loops_reported("--cc=gcc"),
                    "two.c:9:   baseline: WEFT_LANES not vectorised: it holds");
}

TEST(clang_says_which_loops_are_vectorised) {
    if (!has_clang())
        skip_test("clang is not installed");
    expect_loops_reported("--cc=clang");
}

TEST(cuda_gives_registers_spills_and_shared_bytes) {
    char nvcc[PATH_MAX];
    use_nvcc_or_skip(nvcc);
    write_kernels();
    const char *report =
        scratch_run(0, WEFT_CC, "--report", nvcc, "--targets=cuda", "--cuda-architectures=90-real", "two.c");
    const char *line = strstr(report, "two.c:8:   sm_90: ");
    assert_non_null(line);
    assert_in_range(strtol(line + strlen("two.c:8:   sm_90: "), NULL, 10), 4, 64);
    assert_contains(line, " registers, 0 bytes of spills, 0 bytes of stack, 2000 block-shared bytes\n");
    assert_contains(report, "two.c:3:   sm_90: ");
}

TEST_MAIN_NO_DEVICE(scratch_test(gcc_says_which_loops_are_vectorised),
                    scratch_test(clang_says_which_loops_are_vectorised),
                    scratch_test(cuda_gives_registers_spills_and_shared_bytes))

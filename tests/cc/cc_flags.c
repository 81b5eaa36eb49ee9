/* What `weft cc` makes of a C compiler's flags. */
#include "fixture.h"

#include <unistd.h>

#define WITH_OPENCL "--targets=serial,baseline,opencl"

TEST(the_usual_flags_of_a_project_are_taken) {
    write_kernel("set.c", "", "arg.x[i] = 1;");
    assert_string_equal(scratch_run(0, WEFT_CC, WITH_OPENCL, "-g", "-O2", "-pipe", "-std=c17", "-std=gnu99",
                                    "-march=native", "-mtune=generic", "-m64", "-mavx2",
                                    "-mno-omit-leaf-frame-pointer", "-flto=auto", "-ffat-lto-objects",
                                    "-fstack-protector-strong", "-fno-strict-aliasing", "--param",
                                    "ssp-buffer-size=4", "-Wformat", "-Werror=format-security", "-Wl,-z,now",
                                    "-L", "lib", "-lm", "-pthread", "-x", "c", "-c", "-MD", "set.c"),
                        "");
}

TEST(strict_warnings_find_nothing_in_wefts_own_headers) {
    write_kernel("set.c", "", "arg.x[i] = weft_sqrt(arg.x[i]);");
    assert_string_equal(scratch_run(0, WEFT_CC, "--targets=serial,check,baseline", "-Wall", "-Wextra",
                                    "-Wconversion", "-Wdouble-promotion", "-Wcast-qual", "-Wfloat-equal",
                                    "-Werror", "set.c"),
                        "");
    write_kernel("set.c", "", "arg.x[i] = (float)(arg.x[i] * 0.1);");
    assert_contains(scratch_run(0, WEFT_CC, ONE_TARGET, "-Wdouble-promotion", "set.c"), "set.c:6");
}

/* Fedora's flags have it. A call of the unwinder would bring a note that the accesses cannot be watched. */
TEST(exceptions_do_not_hide_a_kernel_from_the_check_device) {
    write_kernel("set.c", "", "arg.x[i] = 1;");
    assert_string_equal(scratch_run(0, WEFT_CC, "--targets=check", "-fexceptions", "set.c"), "");
}

TEST(the_hosts_instructions_stay_out_of_the_baseline) {
#ifndef __x86_64__
    skip_test("only x86-64 has several instruction sets");
#endif
    write_kernel("set.c", "", "for (int j = 0; j < 4096; j++) arg.x[i * 4096 + j] *= 3;");
    scratch_run(0, WEFT_CC, ONE_TARGET, "-march=haswell", "-mavx2", "set.c");
    assert_null(strstr(scratch_run(0, "objdump", "-d", "set.o"), "ymm"));
}

TEST(every_way_to_define_a_macro_reaches_every_target) {
    scratch_write("forced.h", "#define FORCED 1\n");
    scratch_write("macros.h", "#define MACROS 1\n");
    write_kernel("set.c", "", "arg.x[i] = JOINED + APART + PASSED + NEXT + FORCED + MACROS;");
    scratch_run(0, WEFT_CC, WITH_OPENCL, "-DJOINED", "-D", "APART", "-Wp,-UPASSED,-DPASSED", "-Xpreprocessor",
                "-DNEXT", "-include", "forced.h", "-imacros", "macros.h", "-iquote", ".", "set.c");
}

TEST(a_flag_that_changes_the_language_for_some_targets_is_refused) {
    static const char *const flags[] = {"-funsigned-char", "-fshort-enums", "-fpack-struct=4", "-fwrapv"};
    write_kernel("set.c", "", "arg.x[i] = 1;");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        assert_contains(scratch_run(2, WEFT_CC, WITH_OPENCL, flags[i], "set.c"), flags[i]);
    write_kernel("set.c", "_Static_assert((char)-1 > 0, \"char has no sign\");", "arg.x[i] = 1;");
    scratch_run(0, WEFT_CC, ONE_TARGET, "-funsigned-char", "set.c");
    scratch_run(1, WEFT_CC, ONE_TARGET, "set.c");
}

TEST(a_flag_that_changes_rounding_is_refused) {
    static const char *const flags[] = {
        "-Ofast",           "-ffinite-math-only",          "-fassociative-math", "-freciprocal-math",
        "-ffp-contract=on", "-fsingle-precision-constant", "-mfpmath=387"};
    write_kernel("set.c", "", "arg.x[i] = 1;");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        assert_contains(scratch_run(2, WEFT_CC, ONE_TARGET, flags[i], "set.c"), "use --fast-math");
    scratch_run(0, WEFT_CC, ONE_TARGET, "-freciprocal-math", "--fast-math", "set.c");
    assert_contains(scratch_run(2, WEFT_CC, ONE_TARGET, "-m32", "set.c"), "64-bit");
}

TEST(coverage_notes_lie_beside_the_object) {
    write_kernel("set.c", "", "arg.x[i] = 1;");
    scratch_run(0, WEFT_CC, ONE_TARGET, "--coverage", "set.c");
    assert_int_equal(access("set.serial_baseline.gcno", F_OK), 0);
    assert_int_equal(access("set.serial_baseline.o", F_OK), -1);
    scratch_run(1, "grep", "-q", "weft-cc-.*gcda", "set.o");
}

TEST(only_some_flags_of_host_code_are_inherited) {
    scratch_write("my header.h", "#define FORCED 1\n");
    scratch_write(
        "flags", "SHELL:-ffast-math -D 'TEXT=\"a b\"' -Xclang -include -O0\n-include\nmy header.h\n-quick\n");
    write_kernel("set.c", "_Static_assert(sizeof TEXT == 4, \"\");", "arg.x[i] = FORCED;");
    assert_string_equal(scratch_run(0, WEFT_CC, ONE_TARGET, "--inherit=flags", "set.c"), "");
    assert_contains(scratch_run(2, WEFT_CC, "--inherit=absent", "set.c"), "cannot read 'absent'");
}

/* A stand-in for nvcc that says it is this version, and fails on anything else. */
static const char *command_for_nvcc(const char *version, int status) {
    char script[128];
    snprintf(script, sizeof script,
             "#!/bin/sh\necho 'Cuda compilation tools, release %s, V'\ntest $1 = --version\n", version);
    scratch_write("nvcc", script);
    scratch_run(0, "chmod", "+x", "nvcc");
    return scratch_run(status, WEFT_CC, "--nvcc=./nvcc", "--targets=cuda", "-v", "set.c");
}

TEST(each_toolkit_is_asked_only_for_what_it_can_do) {
    write_kernel("set.c", "", "arg.x[i] = 1;");
    assert_contains(command_for_nvcc("11.8", 1), "is CUDA 11.8, and kernels need 12.0");
    const char *command = command_for_nvcc("12.0", 1);
    assert_true(strstr(command, "code=sm_80") && strstr(command, "code=sm_90"));
    assert_true(!strstr(command, "-lineinfo") && !strstr(command, "sm_120"));
    command = command_for_nvcc("12.8", 1);
    assert_true(strstr(command, "-lineinfo") && strstr(command, "code=sm_120"));
}

TEST_MAIN_NO_DEVICE(scratch_test(the_usual_flags_of_a_project_are_taken),
                    scratch_test(strict_warnings_find_nothing_in_wefts_own_headers),
                    scratch_test(exceptions_do_not_hide_a_kernel_from_the_check_device),
                    scratch_test(the_hosts_instructions_stay_out_of_the_baseline),
                    scratch_test(every_way_to_define_a_macro_reaches_every_target),
                    scratch_test(a_flag_that_changes_the_language_for_some_targets_is_refused),
                    scratch_test(a_flag_that_changes_rounding_is_refused),
                    scratch_test(coverage_notes_lie_beside_the_object),
                    scratch_test(only_some_flags_of_host_code_are_inherited),
                    scratch_test(each_toolkit_is_asked_only_for_what_it_can_do))

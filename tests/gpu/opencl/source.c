/* The text that a device's compiler is given, and the way from its log back to the user's lines. */
#include "backends/opencl/source.h"
#include "backends/opencl/quirks.h"
#include "backends/opencl/slice.h"
#include "core/heap.h"
#include "harness/test.h"

#include <string.h>

static const char *message_for(const char *log) {
    static const char preprocessed[] = "first\n"
                                       "# 0 \"<built-in>\"\n"
                                       "# 7 \"a b/helper.h\" 1\n"
                                       "third\n"
                                       "# 40 \"user.kernel.c\" 2\n"
                                       "\n"
                                       "sixth";
    char *source = weft_opencl_portable_source(preprocessed);
    assert_string_equal(source,
                        "first\n#line 7 \"a b/helper.h\"\nthird\n#line 40 \"user.kernel.c\"\n\nsixth\n");
    weft_opencl_report_log("opencl:0", "user.kernel.c", source, log);
    weft_heap_free(source);
    return weft_error_message();
}

TEST(a_line_of_the_whole_text_becomes_the_users_file_and_line) {
    assert_contains(message_for("<kernel>:1:2: error: bad"), ": user.kernel.c:1:2: error: bad");
    assert_contains(message_for("<kernel>:3:2: error: bad"), ": a b/helper.h:7:2: error: bad");
    assert_contains(message_for("<kernel>:1:1: warning: odd\n<kernel>:6:9: error: bad\n"),
                    "user.kernel.c: user.kernel.c:41:9: error: bad");
}

TEST(other_logs_are_passed_on) {
    assert_string_equal(message_for("warning: odd\nerror: user.kernel.c:3:2: bad"),
                        "opencl:0 could not build user.kernel.c: error: user.kernel.c:3:2: bad");
    assert_string_equal(message_for("no words for it"),
                        "opencl:0 could not build user.kernel.c: no words for it");
}

TEST(source_that_a_log_quotes_is_neither_shown_nor_blamed) {
    static const char log[] = "k.c:3:2: error: bad float\n    3 | double x;\nk.c:1:1: note: this pair\n";
    assert_string_equal(message_for(log),
                        "opencl:0 could not build user.kernel.c: k.c:3:2: error: bad float");
    assert_true(weft_opencl_log_blames(log, "float") && weft_opencl_log_blames(log, "pair"));
    assert_false(weft_opencl_log_blames(log, "double"));
}

static void expect_text(char *text, const char *expected) {
    assert_string_equal(text, expected);
    weft_heap_free(text);
}

TEST(a_slice_keeps_types_lines_and_what_its_kernel_names) {
    static const char source[] = "typedef struct __attribute__((packed)) { int a; } pair;\n"
                                 "int used(int), also_declared;\n"
                                 "static int table[2] = {1, 2};\n"
                                 "static int unused_table[] = {3};\n"
                                 "__attribute__((unused)) int used(int x) { return table[x]; }\n"
                                 "int spare(void) {\n"
                                 "#pragma unroll\n"
                                 "#line 20\n"
                                 "  for (;;) used('}'); }\n"
                                 "void weft_entry_one(void) { used(0); }\n"
                                 "void weft_entry_one_more(void) { spare(); }\n";
    expect_text(weft_opencl_slice(source, "one", true),
                "typedef struct __attribute__((packed)) { int a; } pair;\n"
                "int used(int), also_declared;\n"
                "static int table[2] = {1, 2};\n"
                "\n"
                "__attribute__((unused)) int used(int x) { return table[x]; }\n"
                "\n\n#line 20\n\n"
                "void weft_entry_one(void) { used(0); }\n"
                "\n");
}

TEST(without_double_its_type_and_constants_get_a_stand_in) {
    char *slice = weft_opencl_slice(
        "void weft_entry_k(double *p) { f(1., .5e-3, 0x1p3, 1.F, 0x1p3f, 0xE, 10, (float)0.1); }", "k",
        false);
    assert_contains(slice, "(weft_needs_double *p) { f((weft_needs_double){0}, (weft_needs_double){0}, "
                           "(weft_needs_double){0}, 1.F, 0x1p3f, 0xE, 10, (float)0.1); }");
    weft_heap_free(slice);
}

#define SCALAR "_Pragma(\"clang loop vectorize(disable)\") "

TEST(every_kind_of_loop_can_be_kept_scalar) {
    expect_text(
        weft_opencl_keep_loops_scalar("for (;;) do { format(\"for\"); } while (a(b)); while (c) d();"),
        SCALAR "for (;;) " SCALAR "do { format(\"for\"); } while (a(b)); " SCALAR "while (c) d();");
}

TEST(empty_assembly_becomes_a_volatile_store) {
    char *text = weft_opencl_avoid_assembly("__asm__ volatile(\"\");\n__asm__ volatile(\"nop\");");
    assert_string_equal(text, "{ volatile int weft_met = 0; }\n__asm__ volatile(\"nop\");");
    weft_heap_free(text);
}

#define GENERIC " WEFT_OPENCL_GENERIC "

TEST(parameters_that_are_arrays_become_generic) {
    char *text = weft_opencl_make_arrays_generic(
        "typedef float row[3]; typedef row line; typedef struct { row r; } box; int n = sizeof(t[0]);\n"
        "void f(const float a[3], line b, row *c, box row, __global int e[2], __global int *g[2], int "
        "(*h)[2]) "
        "{ k(a[0]); }");
    assert_contains(text,
                    "sizeof(t[0]);\nvoid f(" GENERIC "const float a[3], " GENERIC "line b, row *c, box row, "
                    "__global int e[2], __global int *" GENERIC "g[2], int (*h)[2]) { k(a[0]); }");
    weft_heap_free(text);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(source_that_a_log_quotes_is_neither_shown_nor_blamed),
                    cmocka_unit_test(empty_assembly_becomes_a_volatile_store),
                    cmocka_unit_test(parameters_that_are_arrays_become_generic),
                    cmocka_unit_test(a_slice_keeps_types_lines_and_what_its_kernel_names),
                    cmocka_unit_test(without_double_its_type_and_constants_get_a_stand_in),
                    cmocka_unit_test(every_kind_of_loop_can_be_kept_scalar),
                    cmocka_unit_test(a_line_of_the_whole_text_becomes_the_users_file_and_line),
                    cmocka_unit_test(other_logs_are_passed_on))

/* NVRTC takes the whole kernel language. This needs no GPU. */
#include "fixture.h"

#include <glob.h>

enum { ARCHITECTURE = 90 };

static weft_status precompile(weft_module *module) {
    const weft_status status = weft_module_precompile(module, "cuda", ARCHITECTURE);
    weft_module_destroy(module);
    if (status == WEFT_ERROR_UNAVAILABLE)
        skip_test("%s", weft_error_message());
    return status;
}

TEST(the_frozen_programs_compile) {
    glob_t files;
    assert_int_equal(glob(SOURCE_FOLDER "/tests/frozen/*/*.kernel.c", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        weft_module *module = NULL;
        assert_ok(weft_module_compile_file(files.gl_pathv[i], NULL, &module));
        assert_ok(precompile(module));
    }
    globfree(&files);
}

TEST(what_nvcc_takes_of_c_compiles) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(
        "#include <float.h>\n#include <limits.h>\n#include <math.h>\n#include <stdbool.h>\n#include "
        "<weft/kernel.h>\n"
        "typedef struct pair { float a, b; } pair;\n"
        "WEFT_FUNCTION pair make(float a) { if (a) { return (pair){a, INFINITY}; } return (struct pair){.b = "
        "FLT_MAX}; }\n"
        "WEFT_DEFINE_KERNEL(literals, block, arg, POINTER(pair, out)) {\n"
        "    WEFT_ONCE(block) { arg.out[0] = (pair){make(M_PI).a, INT_MAX}; weft_printf(\"(a){\"); }\n"
        "}\n",
        NULL, &module));
    assert_ok(precompile(module));
}

TEST(a_mistake_has_its_line) {
    weft_module *module = NULL;
    assert_ok(weft_module_compile(STORING("", "_Generic(1, int: 2)"), NULL, &module));
    assert_fails(precompile(module), WEFT_ERROR_COMPILE, "source.c(3)");
}

TEST(a_missing_library_is_named) {
    const weft_module_options options = {.size = sizeof options, .nvrtc = "/absent/libnvrtc.so"};
    weft_module *module = NULL;
    assert_ok(weft_module_compile(STORING("", "1"), &options, &module));
    assert_fails(weft_module_precompile(module, "cuda", ARCHITECTURE), WEFT_ERROR_UNAVAILABLE,
                 "/absent/libnvrtc.so");
    weft_module_destroy(module);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(the_frozen_programs_compile),
                    cmocka_unit_test(what_nvcc_takes_of_c_compiles), cmocka_unit_test(a_mistake_has_its_line),
                    cmocka_unit_test(a_missing_library_is_named))

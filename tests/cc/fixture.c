#include "fixture.h"

#include "support/process.h"

void write_kernel(const char *path, const char *preamble, const char *statement) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "#include <weft/kernel.h>\n%s\n#define SET(VALUE, POINTER, VIEW) POINTER(float, x)\n"
        "WEFT_DECLARE_KERNEL(set, SET);\nWEFT_KERNEL(set, block, arg) {\nWEFT_FOR(block, i, 9) { %s }\n}\n",
        preamble, statement);
    scratch_write(path, text);
}

size_t count_in(const char *text, const char *words) {
    size_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

void use_nvcc_or_skip(char option[PATH_MAX]) {
    const char *nvcc = getenv("NVCC");
    if (!nvcc || !*nvcc)
        skip_test("this build has no nvcc");
    snprintf(option, PATH_MAX, "--nvcc=%s", nvcc);
}

bool has_clang(void) {
    char *version = NULL;
    const int status = process_capture((const char *[]){"clang", "--version", NULL}, NULL, true, &version);
    free(version);
    return status == 0;
}

#include "harness/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static size_t skipped_count;

static void print_skip(const char *format, va_list arguments) {
    printf("skipped: ");
    vprintf(format, arguments);
    printf("\n");
    fflush(stdout);
}

void skip_test(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_skip(format, arguments);
    va_end(arguments);
    skipped_count++;
    skip();
    abort(); /* cmocka has jumped out of the test */
}

void skip_program(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_skip(format, arguments);
    va_end(arguments);
    exit(EXIT_SKIPPED);
}

void test_expect_words(const char *text, const char *words, const char *file, int line) {
    if (text && strstr(text, words))
        return;
    print_error("expected \"%s\" in: %s\n", words, text ? text : "NULL");
    _fail(file, line);
}

int test_run(int argc, char **argv, const struct CMUnitTest *tests, size_t count) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (_cmocka_run_group_tests(argv[0], tests, count, NULL, NULL) != 0)
        return EXIT_FAILURE;
    return skipped_count >= count ? EXIT_SKIPPED : EXIT_SUCCESS;
}

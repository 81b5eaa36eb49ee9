/*
 * What every test program includes. It is run as `PROGRAM DEVICE [PATTERN]`, or without a device as
 * `PROGRAM [PATTERN]`, where PATTERN picks tests by name and may hold * and ?.
 */
#ifndef WEFT_TESTS_SUPPORT_TEST_H
#define WEFT_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <weft/status.h>

/* The device under test and a queue on it, shared by the tests of a program. */
extern const char *test_device_name;
extern struct weft_device *test_device;
extern struct weft_queue *test_queue;

/* Whether the device under test belongs to this back end, such as "cuda". */
bool test_device_is(const char *backend);

/* Defines a test for cmocka_unit_test(name). */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* TEST_MAIN(cmocka_unit_test(first), cmocka_unit_test(second)) defines main. */
#define TEST_MAIN(...) TEST_MAIN_WITH(test_run_on_device, __VA_ARGS__)
#define TEST_MAIN_NO_DEVICE(...) TEST_MAIN_WITH(test_run, __VA_ARGS__)
#define TEST_MAIN_WITH(run, ...)                                     \
    int main(int argc, char **argv) {                                \
        const struct CMUnitTest tests[] = {__VA_ARGS__};             \
        return run(argc, argv, tests, sizeof tests / sizeof *tests); \
    }

int test_run(int argc, char **argv, const struct CMUnitTest *tests, size_t count);
int test_run_on_device(int argc, char **argv, const struct CMUnitTest *tests, size_t count);

/* Fails the test with Weft's message unless `call` returns WEFT_OK. */
#define assert_ok(call) test_expect_status(call, WEFT_OK, "", #call, __FILE__, __LINE__)

/* Fails the test unless `call` returns `status` with a message that contains `words`. */
#define assert_fails(call, status, words) test_expect_status(call, status, words, #call, __FILE__, __LINE__)

/* Fails the test unless `text` contains `words`. */
#define assert_contains(text, words) test_expect_words(text, words, __FILE__, __LINE__)

void test_expect_status(weft_status actual, weft_status expected, const char *words, const char *call,
                        const char *file, int line);
void test_expect_words(const char *text, const char *words, const char *file, int line);

/* Skip the running test, or the whole program, and say why. A program whose tests all skip counts as skipped.
 */
_Noreturn void skip_test(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void skip_program(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Opens a device, or ends the program: as a skip if it is a GPU that is absent and not in $WEFT_TEST_REQUIRE.
 */
struct weft_device *test_open_or_skip(const char *name);

#endif

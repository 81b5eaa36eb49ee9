#include "harness/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/device.h>
#include <weft/queue.h>

const char *test_device_name;
weft_device *test_device;
weft_queue *test_queue;

static bool belongs_to(const char *name, const char *backend) {
    size_t length = strcspn(name, ":");
    return length == strlen(backend) && strncmp(name, backend, length) == 0;
}

bool test_device_is(const char *backend) {
    return test_device_name && belongs_to(test_device_name, backend);
}

void test_expect_status(weft_status actual, weft_status expected, const char *words, const char *call,
                        const char *file, int line) {
    if (actual != expected) {
        print_error("%s\nreturned %s, not %s: %s\n", call, weft_status_name(actual),
                    weft_status_name(expected), actual == WEFT_OK ? "no error" : weft_error_message());
        _fail(file, line);
    }
    if (actual != WEFT_OK)
        test_expect_words(weft_error_message(), words, file, line);
}

static bool may_be_absent(const char *name) {
    const char *required = getenv("WEFT_TEST_REQUIRE");
    if (required && strstr(required, name))
        return false;
    return belongs_to(name, "cuda") || belongs_to(name, "opencl");
}

static void exit_unless_ok(weft_status status, const char *name) {
    if (status == WEFT_OK)
        return;
    fprintf(stderr, "%s: %s\n", name, weft_error_message());
    exit(EXIT_FAILURE);
}

weft_device *test_open_or_skip(const char *name) {
    weft_device *device = NULL;
    weft_status status = weft_device_open(name, &device);
    if (status == WEFT_ERROR_UNAVAILABLE && may_be_absent(name))
        skip_program("%s", weft_error_message());
    exit_unless_ok(status, name);
    return device;
}

int test_run_on_device(int argc, char **argv, const struct CMUnitTest *tests, size_t count) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s DEVICE [PATTERN]\n", argv[0]);
        return EXIT_FAILURE;
    }
    test_device_name = argv[1];
    test_device = test_open_or_skip(test_device_name);
    exit_unless_ok(weft_queue_create(test_device, NULL, &test_queue), test_device_name);
    int result = test_run(argc - 1, argv + 1, tests, count);
    weft_queue_destroy(test_queue);
    weft_device_close(test_device);
    return result;
}

/* For tests that open and close the device themselves: like TEST_MAIN, but only test_device_name is set. */
#ifndef WEFT_TESTS_FAULTS_OWN_DEVICE_H
#define WEFT_TESTS_FAULTS_OWN_DEVICE_H

#include "harness/test.h"

static inline int run_with_device_name(int argc, char **argv, const struct CMUnitTest *tests, size_t count) {
    if (argc < 2)
        skip_program("give the name of a device");
    test_device_name = argv[1];
    return test_run(argc - 1, argv + 1, tests, count);
}

#define TEST_MAIN_OWN_DEVICE(...) TEST_MAIN_WITH(run_with_device_name, __VA_ARGS__)

#endif

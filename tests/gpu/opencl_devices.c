/* How OpenCL devices are listed, over a mock loader. */
#include "harness/test.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <weft/device.h>

TEST(usable_devices_come_first_and_the_rest_say_what_they_lack) {
    /* The back end then finds it by its soname. */
    assert_non_null(dlopen(MOCK_LOADER, RTLD_NOW));
    setenv("OCL_ICD_FILENAMES", "one.so:other.so", 1);
    uint32_t count = 0;
    assert_ok(weft_backend_count_devices("opencl", &count));
    assert_int_equal(count, 4);
    assert_string_equal(getenv("OCL_ICD_FILENAMES"), "one.so:other.so");
    weft_device_info info = {.size = sizeof info};
    assert_ok(weft_backend_describe_device("opencl", 0, &info));
    assert_string_equal(info.description, "complete");
    assert_fails(weft_backend_describe_device("opencl", 1, &info), WEFT_ERROR_UNAVAILABLE,
                 "old, lacks OpenCL 3.0");
    assert_fails(weft_backend_describe_device("opencl", 2, &info), WEFT_ERROR_UNAVAILABLE,
                 "unshared, lacks shared virtual memory");
    weft_device *device = NULL;
    assert_fails(weft_device_open("opencl:3", &device), WEFT_ERROR_UNAVAILABLE,
                 "single, lacks double precision");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(usable_devices_come_first_and_the_rest_say_what_they_lack))

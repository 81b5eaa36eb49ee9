/* How OpenCL devices are listed, over the mock loader. */
#include "harness/scratch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <weft/device.h>

static bool can_run;

/* The back end then finds the mock by its soname. */
static uint32_t count_devices(void) {
    void *mock = dlopen(MOCK_LOADER, RTLD_NOW);
    assert_non_null(mock);
    bool (*mock_can_run)(void) = NULL;
    *(void **)&mock_can_run = dlsym(mock, "mock_can_run");
    can_run = mock_can_run();
    setenv("OCL_ICD_FILENAMES", "one.so:other.so", 1);
    uint32_t count = 0;
    assert_ok(weft_backend_count_devices("opencl", &count));
    assert_string_equal(getenv("OCL_ICD_FILENAMES"), "one.so:other.so");
    unsetenv("OCL_ICD_FILENAMES");
    return count;
}

/* Gives its index. */
static uint32_t expect_usable(const char *name, bool has_same_bits, const char *lacks) {
    for (uint32_t index = 0, count = count_devices(); index < count; index++) {
        weft_device_info info = {.size = sizeof info};
        if (weft_backend_describe_device("opencl", index, &info) == WEFT_OK &&
            strcmp(info.description, name) == 0) {
            assert_int_equal(info.has_same_bits, has_same_bits);
            assert_string_equal(info.lacks, lacks);
            return index;
        }
    }
    fail_msg("%s is not usable", name);
    return 0;
}

TEST(the_vendors_gpus_come_first_and_say_what_they_lack) {
    assert_int_equal(expect_usable("rocm", true, "WEFT_SYSTEM"), 0);
    assert_int_equal(expect_usable("intel_max", true, "WEFT_SYSTEM, atomics on pinned memory"), 1);
    assert_int_equal(expect_usable("intel_arc", true, "double, WEFT_SYSTEM, atomics on pinned memory"), 2);
}

TEST(trials_find_what_a_driver_does_not_promise) {
    count_devices();
    if (!can_run)
        skip_test("there is no OpenCL device on the CPU to run them on");
    assert_int_equal(expect_usable("coarse", true, "WEFT_SYSTEM"), 3);
    assert_int_equal(expect_usable("rough_roots", true, "WEFT_SYSTEM"), 4);
    assert_int_equal(expect_usable("rough_quotients", false, "correctly rounded division, WEFT_SYSTEM"), 6);
    expect_usable("rusticl_llvmpipe", false,
                  "subnormal floats, double, 64-bit atomics, ordered atomics beyond a block, WEFT_SYSTEM");
}

TEST(devices_that_can_run_nothing_come_last_and_say_why) {
    const uint32_t count = count_devices();
    const uint32_t first = count - (can_run ? 3 : 4);
    weft_device_info info = {.size = sizeof info};
    assert_fails(weft_backend_describe_device("opencl", first, &info), WEFT_ERROR_UNAVAILABLE,
                 "old, lacks OpenCL 2.0");
    assert_fails(weft_backend_describe_device("opencl", first + 1, &info), WEFT_ERROR_UNAVAILABLE,
                 "unshared, lacks shared virtual memory");
    assert_fails(weft_backend_describe_device("opencl", first + 2, &info), WEFT_ERROR_UNAVAILABLE,
                 "rusticl_radeonsi, lacks host memory that kernels can reach");
}

static const char *list_alone(const char *device) {
    static const char search_path[] = "LD_LIBRARY_PATH=" MOCK_FOLDER;
    setenv("MOCK_OPENCL_DEVICE", device, 1);
    const char *output = scratch_run(0, "env", "-u", "WEFT_DEVICE", "CUDA_VISIBLE_DEVICES=", search_path,
                                     WEFT_COMMAND, "devices");
    unsetenv("MOCK_OPENCL_DEVICE");
    return output;
}

TEST(auto_never_takes_a_gpu_with_other_bits) {
    count_devices();
    if (!can_run)
        skip_test("there is no OpenCL device on the CPU for the mock to open");
    const char *output = list_alone("rough_quotients");
    assert_contains(output, "opencl:0  rough_quotients");
    assert_contains(output, "its floats can differ from other devices'");
    assert_contains(output, "auto      is threads");
    assert_contains(list_alone("intel_arc"), "auto      is opencl:0");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(the_vendors_gpus_come_first_and_say_what_they_lack),
                    cmocka_unit_test(trials_find_what_a_driver_does_not_promise),
                    cmocka_unit_test(devices_that_can_run_nothing_come_last_and_say_why),
                    scratch_test(auto_never_takes_a_gpu_with_other_bits))

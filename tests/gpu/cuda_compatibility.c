/* GPUs and drivers that cannot run the library's code, first by the rules and then through a mock driver. */
#include "backends/cuda/compatibility.h"
#include "harness/test.h"
#include "mock_cuda.h"
#include "recipe/cuda_architectures.h"

#include <stdlib.h>
#include <string.h>
#include <weft/device.h>

static bool runs_by_default(uint32_t gpu, uint32_t driver, uint32_t toolkit) {
    return weft_cuda_can_run((weft_cuda_versions){gpu, driver, toolkit},
                             weft_default_cuda_architectures(toolkit));
}

TEST(the_default_code_runs_on_current_gpus) {
    const uint32_t gpus[] = {75, 80, 86, 89, 90, 100, 120};
    for (size_t i = 0; i < sizeof gpus / sizeof *gpus; i++) {
        assert_true(runs_by_default(gpus[i], 13000, 13000));
        assert_true(runs_by_default(gpus[i], 13000, 12000));
        assert_false(runs_by_default(gpus[i], 12080, 13000));
        /* Only machine code runs with an earlier driver of the same major version. */
        assert_int_equal(runs_by_default(gpus[i], 12080, 12090), gpus[i] != 75 && gpus[i] != 100);
    }
    assert_false(runs_by_default(70, 13000, 12000));
    assert_false(weft_cuda_can_run((weft_cuda_versions){80, 13000, 13000}, "86,90"));
    assert_false(weft_cuda_can_run((weft_cuda_versions){90, 13000, 13000}, "80-real"));
}

TEST(advised_architectures_would_run) {
    const uint32_t gpus[] = {70, 75, 80, 89, 90, 100, 120}, versions[] = {12000, 12040, 12080, 13000};
    size_t advised = 0;
    for (size_t i = 0; i < sizeof gpus / sizeof *gpus * 16; i++) {
        const weft_cuda_versions found = {gpus[i / 16], versions[i / 4 % 4], versions[i % 4]};
        assert_int_equal(weft_cuda_refuse_code(found, "a file"), WEFT_ERROR_UNAVAILABLE);
        const char *option = strstr(weft_error_message(), "--cuda-architectures=");
        if (option && !strstr(weft_error_message(), "with CUDA 12 and")) {
            assert_true(weft_cuda_can_run(found, strchr(option, '=') + 1));
            advised++;
        }
    }
    assert_true(advised > 50);
}

TEST(the_advice_names_what_is_too_old) {
    assert_fails(weft_cuda_refuse_code((weft_cuda_versions){61, 12020, 12000}, "it"), WEFT_ERROR_UNAVAILABLE,
                 "compute capability 6.1, and Weft's kernels need 7.0");
    assert_fails(weft_cuda_refuse_code((weft_cuda_versions){70, 13000, 13000}, "it"), WEFT_ERROR_UNAVAILABLE,
                 "build with CUDA 12 and -DWEFT_CUDA_ARCHITECTURES=70");
    assert_fails(weft_cuda_refuse_code((weft_cuda_versions){80, 12040, 13000}, "it"), WEFT_ERROR_UNAVAILABLE,
                 "built with CUDA 13.0, and the driver is for CUDA 12.4: update the driver, or build with");
}

static bool auto_is_cuda(void) {
    weft_device *device = NULL;
    assert_ok(weft_device_open("auto", &device));
    const bool is_cuda = strcmp(weft_device_name(device), "cuda:0") == 0;
    weft_device_close(device);
    return is_cuda;
}

TEST(such_a_gpu_is_listed_as_unavailable_and_auto_goes_on) {
    if (!HAS_CUDA_KERNELS)
        skip_test("this build has no CUDA kernels");
    assert_int_equal(unsetenv("WEFT_DEVICE"), 0);
    weft_device_info info = {.size = sizeof info};
    mock_cuda = (mock_cuda_state){.compute_capability = 121};
    assert_ok(weft_backend_describe_device("cuda", 0, &info));
    assert_true(auto_is_cuda());

    mock_cuda.driver_version = 11080;
    assert_fails(weft_backend_describe_device("cuda", 0, &info), WEFT_ERROR_UNAVAILABLE, "update the driver");
    assert_false(auto_is_cuda());

    mock_cuda = (mock_cuda_state){.compute_capability = 61};
    assert_fails(weft_backend_describe_device("cuda", 0, &info), WEFT_ERROR_UNAVAILABLE, "need 7.0");
    assert_false(auto_is_cuda());

    /* A program's own kernels may have been built for it, so it can still be opened by name. */
    weft_device *device = NULL;
    assert_ok(weft_device_open("cuda", &device));
    weft_device_close(device);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(the_default_code_runs_on_current_gpus),
                    cmocka_unit_test(advised_architectures_would_run),
                    cmocka_unit_test(the_advice_names_what_is_too_old),
                    cmocka_unit_test(such_a_gpu_is_listed_as_unavailable_and_auto_goes_on))

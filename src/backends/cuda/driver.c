#include "backends/cuda/driver.h"

#include "backends/gpu/library.h"

weft_cuda_driver weft_cuda;

/* Empty if the driver has started. */
static char start_failure[WEFT_MESSAGE_BYTES];

#define SYMBOL(function) {WEFT_DETAIL_TEXT(function), &weft_cuda.function},

static void start_once(void) {
    static const weft_library_symbol symbols[] = {WEFT_CUDA_FUNCTIONS(SYMBOL)};
    weft_status status = weft_library_load("libcuda.so.1", symbols, sizeof symbols / sizeof *symbols);
    /* The first symbol is in every driver, so this one was found but is older than cuda.h. */
    if (status != WEFT_OK && weft_cuda.cuInit)
        status = weft_fail(status,
                           "%s; update it to one for CUDA %d.%d, or build Weft with the driver's version of "
                           "CUDA, if that is 12.0 or later",
                           weft_error_message(), CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    if (status == WEFT_OK)
        status = weft_cuda_check(NULL, weft_cuda.cuInit(0), "starting");
    if (status != WEFT_OK)
        (void)snprintf(start_failure, sizeof start_failure, "%s", weft_error_message());
}

weft_status weft_cuda_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    if (start_failure[0])
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "no usable CUDA driver: %s", start_failure);
    return WEFT_OK;
}

/* After these the context is dead, and every later call fails too. */
static bool is_fault(CUresult result) {
    switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
        return true;
    default:
        return false;
    }
}

weft_status weft_cuda_fail(weft_device *device, CUresult result, const char *action) {
    const char *name = NULL, *meaning = NULL;
    if (weft_cuda.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
        weft_cuda.cuGetErrorString(result, &meaning) != CUDA_SUCCESS) {
        name = "CUDA_ERROR_UNKNOWN";
        meaning = "an error that the driver cannot name";
    }
    if (device && is_fault(result)) {
        const char *advice =
            result == CUDA_ERROR_ILLEGAL_ADDRESS
                ? "; run on the device 'check' to find a host pointer or an index outside a view"
                : "";
        weft_device_report_fault(device, "a kernel faulted: %s (%s)%s", meaning, name, advice);
        return weft_device_check_fault(device);
    }
    const weft_status status = result == CUDA_ERROR_OUT_OF_MEMORY ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE;
    return weft_fail(status, "%s failed while %s: %s (%s)", device ? device->info.name : "CUDA", action,
                     meaning, name);
}

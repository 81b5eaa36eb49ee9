/* Finds the devices of all platforms, and what each of them lacks. */
#include "backends/opencl/driver.h"

#include "core/cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DEVICES = 16, NVIDIA_VENDOR = 0x10de, TEXT_BYTES = 16384, LEAST_SHARED_BYTES = 32 * 1024 };

#define COMMON_OPTIONS " -w -cl-fp32-correctly-rounded-divide-sqrt"

static struct {
    weft_opencl_hardware devices[MOST_DEVICES];
    uint32_t count;
    pid_t process;
    char failure[WEFT_MESSAGE_BYTES]; /* why there are none */
} found;

uint64_t weft_opencl_number(cl_device_id handle, cl_device_info property) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t bytes = 0;
    if (weft_opencl.clGetDeviceInfo(handle, property, sizeof value, &value, &bytes) != CL_SUCCESS)
        return 0;
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

/* Valid until the next call; only the search, which runs once, calls it. */
static const char *text_of(cl_device_id handle, cl_device_info property) {
    static char text[TEXT_BYTES];
    return weft_opencl.clGetDeviceInfo(handle, property, sizeof text - 1, text, NULL) == CL_SUCCESS ? text
                                                                                                    : "";
}

static bool has_all(cl_device_id handle, cl_device_info property, uint64_t bits) {
    return (weft_opencl_number(handle, property) & bits) == bits;
}

/* NVIDIA has pinned memory and scoped atomics in forms of its own. */
static const char *find_lack(cl_device_id handle, bool is_nvidia) {
    const uint64_t atomics =
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
    if (strncmp(text_of(handle, CL_DEVICE_VERSION), "OpenCL 3", strlen("OpenCL 3")) < 0)
        return "OpenCL 3.0";
    if (!weft_opencl_number(handle, CL_DEVICE_COMPILER_AVAILABLE))
        return "a compiler";
    if (weft_opencl_number(handle, CL_DEVICE_ADDRESS_BITS) != 64)
        return "64-bit addresses";
    if (!has_all(handle, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return "shared virtual memory";
    if (!is_nvidia && !has_all(handle, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        return "fine-grained shared virtual memory";
    if (!is_nvidia && !has_all(handle, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics))
        return "ordered atomics of device scope";
    if (!strstr(text_of(handle, CL_DEVICE_EXTENSIONS), "cl_khr_int64_extended_atomics"))
        return "64-bit atomics";
    if (!weft_opencl_number(handle, CL_DEVICE_DOUBLE_FP_CONFIG))
        return "double precision";
    if (!has_all(handle, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        return "subnormal floats with correctly rounded division and square roots";
    if (weft_opencl_number(handle, CL_DEVICE_LOCAL_MEM_SIZE) < LEAST_SHARED_BYTES)
        return "32 KiB of local memory";
    return NULL;
}

/*
 * A CPU's compiler turns work-items into loops anyway. PoCL's takes time that is exponential in a kernel's
 * conditional barriers, and gets some of them wrong.
 */
static bool prefers_one_item(bool is_cpu) {
    const char *wish = getenv("WEFT_OPENCL_WORK_ITEMS");
    return is_cpu && (!wish || strcmp(wish, "1") != 0);
}

/* The names that are defined pick a dialect in weft/detail/opencl. */
static const char *choose_options(const weft_opencl_hardware *device, bool is_cpu) {
    if (device->is_nvidia)
        return "-cl-std=CL1.2 -DWEFT_OPENCL_NVIDIA" COMMON_OPTIONS;
    if (device->has_one_item)
        return "-cl-std=CL3.0 -DWEFT_OPENCL_CPU -DWEFT_OPENCL_ONE_ITEM" COMMON_OPTIONS;
    return is_cpu ? "-cl-std=CL3.0 -DWEFT_OPENCL_CPU" COMMON_OPTIONS : "-cl-std=CL3.0" COMMON_OPTIONS;
}

static weft_opencl_hardware examine(cl_device_id handle) {
    weft_opencl_hardware device = {
        .handle = handle,
        .is_gpu = has_all(handle, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU),
        .is_nvidia = weft_opencl_number(handle, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR &&
                     strstr(text_of(handle, CL_DEVICE_EXTENSIONS), "cl_nv_compiler_options"),
    };
    device.lack = find_lack(handle, device.is_nvidia);
    const bool is_cpu = !device.is_gpu && has_all(handle, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
    device.has_one_item = prefers_one_item(is_cpu);
    device.needs_rehearsal = device.has_one_item && strstr(text_of(handle, CL_DEVICE_VERSION), "PoCL") &&
                             strtol(text_of(handle, CL_DRIVER_VERSION), NULL, 10) < 6;
    device.options = choose_options(&device, is_cpu);
    const cl_device_info traits[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        const char *text = text_of(handle, traits[i]);
        device.identity = weft_hash_bytes(device.identity, text, strlen(text));
    }
    return device;
}

static int rank_of(const weft_opencl_hardware *device) {
    return device->lack ? 2 : !device->is_gpu;
}

static void insert_by_rank(weft_opencl_hardware device) {
    uint32_t place = found.count++;
    for (; place > 0 && rank_of(&found.devices[place - 1]) > rank_of(&device); place--)
        found.devices[place] = found.devices[place - 1];
    found.devices[place] = device;
}

static void add_devices_of(cl_platform_id platform) {
    cl_device_id handles[MOST_DEVICES];
    cl_uint count = 0;
    if (weft_opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, handles, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && found.count < MOST_DEVICES; i++)
        insert_by_rank(examine(handles[i]));
}

/* Khronos' loader splits this variable in place, which would leave child processes only its first driver. */
static cl_uint list_platforms(cl_platform_id platforms[MOST_DEVICES]) {
    char *drivers = getenv("OCL_ICD_FILENAMES");
    const size_t length = drivers ? strlen(drivers) : 0;
    cl_uint count = 0;
    const cl_int result = weft_opencl.clGetPlatformIDs(MOST_DEVICES, platforms, &count);
    for (size_t i = 0; i < length; i++)
        if (!drivers[i])
            drivers[i] = ':';
    return result == CL_SUCCESS ? count : 0;
}

static void search_once(void) {
    found.process = getpid();
    if (weft_opencl_load() != WEFT_OK) {
        (void)snprintf(found.failure, sizeof found.failure, "%s", weft_error_message());
        return;
    }
    cl_platform_id platforms[MOST_DEVICES];
    const cl_uint count = list_platforms(platforms);
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++)
        add_devices_of(platforms[i]);
    (void)snprintf(found.failure, sizeof found.failure, "%s",
                   count ? "no driver finds one" : "no driver is installed");
}

weft_status weft_opencl_count_devices(uint32_t *count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search_once);
    if (found.count == 0)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "no OpenCL device: %s", found.failure);
    if (found.process != getpid())
        return weft_fail(WEFT_ERROR_UNAVAILABLE,
                         "OpenCL was started before a fork, and its threads are gone");
    *count = found.count;
    return WEFT_OK;
}

const weft_opencl_hardware *weft_opencl_hardware_at(uint32_t index) {
    return &found.devices[index];
}

weft_status weft_opencl_describe(uint32_t index, weft_device_info *info) {
    const weft_opencl_hardware *device = &found.devices[index];
    char name[WEFT_MESSAGE_BYTES] = "";
    weft_opencl.clGetDeviceInfo(device->handle, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    if (device->lack)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "opencl:%u, %s, lacks %s", index, name, device->lack);
    memcpy(info->description, name, sizeof info->description - 1);
    info->memory_bytes = weft_opencl_number(device->handle, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->compute_units = (uint32_t)weft_opencl_number(device->handle, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->is_gpu = device->is_gpu;
    return WEFT_OK;
}

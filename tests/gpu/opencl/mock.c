/* The calls in which a mock device differs from the real one behind it. A process opens one mock device at a
 * time. */
#include "mock.h"

#include <stdlib.h>
#include <string.h>

#define REAL(function) (*(__typeof__(function) **)&(void *){mock_find_real(#function)})

#define MOCK(result, function, ...)                                                                \
    __attribute__((visibility("default"))) result mock_##function(__VA_ARGS__) __asm__(#function); \
    result mock_##function(__VA_ARGS__)

static cl_platform_id real_platform;
static cl_device_id real_device;
static const mock_device *current; /* that of the latest context */

bool mock_can_run(void) {
    enum { MOST_PLATFORMS = 8 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (!real_device && REAL(clGetPlatformIDs))
        REAL(clGetPlatformIDs)(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && !real_device; i++)
        REAL(clGetDeviceIDs)(real_platform = platforms[i], CL_DEVICE_TYPE_CPU, 1, &real_device, NULL);
    return real_device != NULL;
}

MOCK(cl_int, clGetPlatformIDs, cl_uint room, const void **platforms, cl_uint *count) {
    /* As Khronos' loader does. */
    char *drivers = getenv("OCL_ICD_FILENAMES"), *separator = drivers ? strchr(drivers, ':') : NULL;
    if (separator)
        *separator = 0;
    platforms[0] = mock_devices;
    *count = 1;
    return room >= *count ? CL_SUCCESS : CL_INVALID_VALUE;
}

MOCK(cl_int, clGetDeviceIDs, const mock_device *platform, cl_device_type type, cl_uint room,
     const void **found, cl_uint *count) {
    const char *chosen = getenv("MOCK_OPENCL_DEVICE");
    *count = 0;
    for (const mock_device *each = platform; each->name && *count < room; each++)
        if (!chosen || (strcmp(chosen, each->name) == 0 && mock_can_run()))
            found[(*count)++] = each;
    return type == CL_DEVICE_TYPE_ALL ? CL_SUCCESS : CL_INVALID_VALUE;
}

static const char *text_of(const mock_device *device, cl_device_info property) {
    if (property == CL_DEVICE_NAME || property == CL_DEVICE_VENDOR)
        return device->name;
    if (property == CL_DEVICE_VERSION || property == CL_DRIVER_VERSION)
        return device->version;
    return property == CL_DEVICE_EXTENSIONS ? device->extensions : NULL;
}

/* 0 stands for a query that the driver does not know. */
static cl_ulong number_of(const mock_device *device, cl_device_info property) {
    const cl_ulong numbers[][2] = {
        {CL_DEVICE_TYPE, device->type},
        {CL_DEVICE_VENDOR_ID, device->vendor},
        {CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE},
        {CL_DEVICE_ADDRESS_BITS, 64},
        {CL_DEVICE_MAX_COMPUTE_UNITS, 2},
        {CL_DEVICE_GLOBAL_MEM_SIZE, 1U << 31},
        {CL_DEVICE_LOCAL_MEM_SIZE, 1U << 16},
        {CL_DEVICE_SVM_CAPABILITIES, device->virtual_memory},
        {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, device->atomics},
        {CL_DEVICE_SINGLE_FP_CONFIG, device->floats},
        {CL_DEVICE_DOUBLE_FP_CONFIG, device->doubles},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, device->work_items},
        {CL_DEVICE_MAX_NUM_SUB_GROUPS, device->sub_groups},
        {CL_DEVICE_MAX_PARAMETER_SIZE, device->argument_bytes},
        {0x4031, device->work_items_if_required}, /* CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD */
        {0x4190, device->unified_host}, /* CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, and the next two */
        {0x4191, device->unified_device},
        {0x4192, device->unified_shared},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (numbers[i][0] == property)
            return numbers[i][1];
    return 0;
}

MOCK(cl_int, clGetDeviceInfo, const mock_device *device, cl_device_info property, size_t room, void *value,
     size_t *bytes) {
    const char *text = text_of(device, property);
    const cl_ulong number = number_of(device, property);
    const size_t length = text ? strlen(text) + 1 : sizeof number;
    if (length > room || (!text && !number))
        return CL_INVALID_VALUE;
    memcpy(value, text ? (const void *)text : &number, length);
    if (bytes)
        *bytes = length;
    return CL_SUCCESS;
}

MOCK(cl_context, clCreateContext, const cl_context_properties *properties, cl_uint count,
     const mock_device *const *devices, __attribute__((unused)) void *callback, void *context,
     cl_int *result) {
    current = *devices;
    *result = CL_DEVICE_NOT_AVAILABLE;
    return mock_can_run() ? REAL(clCreateContext)(properties, count, &real_device, NULL, context, result)
                          : NULL;
}

MOCK(cl_command_queue, clCreateCommandQueueWithProperties, cl_context context,
     __attribute__((unused)) void *device, const cl_queue_properties *properties, cl_int *result) {
    return REAL(clCreateCommandQueueWithProperties)(context, real_device, properties, result);
}

/* Memory. */

MOCK(void *, clSVMAlloc, cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    if (((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) &&
         !(current->virtual_memory & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) ||
        ((flags & CL_MEM_SVM_ATOMICS) && !(current->virtual_memory & CL_DEVICE_SVM_ATOMICS)))
        return NULL;
    return REAL(clSVMAlloc)(context, flags, bytes, alignment);
}

MOCK(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
     size_t offset, size_t bytes, cl_uint count, const cl_event *awaited, cl_event *event, cl_int *result) {
    static cl_ulong copy[1 << 16];
    if (current->maps_copies)
        return bytes <= sizeof copy ? copy : NULL;
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes, count, awaited, event,
                                    result);
}

static void *find_real_extension(const char *name) {
    const bool has_it = mock_can_run() && REAL(clGetExtensionFunctionAddressForPlatform)(
                                              real_platform, "clMemBlockingFreeINTEL");
    return has_it ? REAL(clGetExtensionFunctionAddressForPlatform)(real_platform, name) : NULL;
}

/* Unified memory is the real device's where that has it, and otherwise fine-grained shared virtual memory. */
static void *allocate_host(cl_context context, const cl_ulong *properties, size_t bytes, cl_uint alignment,
                           cl_int *result) {
    __typeof__(allocate_host) *real = NULL;
    *(void **)&real = find_real_extension("clHostMemAllocINTEL");
    return real ? real(context, properties, bytes, alignment, result)
                : REAL(clSVMAlloc)(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes,
                                   alignment);
}

#define ALLOCATES_ON_DEVICE(name, function)                                                                 \
    static void *name(cl_context context, __attribute__((unused)) void *device, const cl_ulong *properties, \
                      size_t bytes, cl_uint alignment, cl_int *result) {                                    \
        __typeof__(name) *real = NULL;                                                                      \
        *(void **)&real = find_real_extension(function);                                                    \
        return real ? real(context, real_device, properties, bytes, alignment, result)                      \
                    : allocate_host(context, properties, bytes, alignment, result);                         \
    }

ALLOCATES_ON_DEVICE(allocate_device, "clDeviceMemAllocINTEL")
ALLOCATES_ON_DEVICE(allocate_shared, "clSharedMemAllocINTEL")

MOCK(void *, clGetExtensionFunctionAddressForPlatform, __attribute__((unused)) void *platform,
     const char *name) {
    if (strcmp(name, "clHostMemAllocINTEL") == 0)
        return __extension__(void *) allocate_host;
    if (strcmp(name, "clDeviceMemAllocINTEL") == 0)
        return __extension__(void *) allocate_device;
    if (strcmp(name, "clSharedMemAllocINTEL") == 0)
        return __extension__(void *) allocate_shared;
    if (find_real_extension(name))
        return find_real_extension(name);
    void *stand_in = mock_find_real(strcmp(name, "clEnqueueMemcpyINTEL") == 0    ? "clEnqueueSVMMemcpy"
                                    : strcmp(name, "clEnqueueMemFillINTEL") == 0 ? "clEnqueueSVMMemFill"
                                                                                 : "clSVMFree");
    return stand_in ? stand_in
                    : __extension__(void *) abort; /* with no real device, nothing is ever opened */
}

MOCK(cl_int, clSetKernelExecInfo, cl_kernel kernel, cl_kernel_exec_info property, size_t bytes,
     const void *value) {
    const bool is_for_unified_memory = property != CL_KERNEL_EXEC_INFO_SVM_PTRS;
    if (bytes == 0 || is_for_unified_memory != (current->unified_host != 0))
        return CL_INVALID_VALUE;
    return is_for_unified_memory && !find_real_extension("clHostMemAllocINTEL")
               ? CL_SUCCESS
               : REAL(clSetKernelExecInfo)(kernel, property, bytes, value);
}

/* Programs. */

static void replace(char *text, const char *word, const char *replacement) {
    char *found = strstr(text, word);
    for (size_t i = 0; found && word[i]; i++)
        found[i] = (char)(*replacement ? *replacement++ : ' ');
}

/* The back end cannot see that PoCL is behind the mock, so the mock does what weft_opencl_avoid_assembly
 * would. */
static void avoid_assembly(char *source) {
    char release[256] = "";
    REAL(clGetDeviceInfo)(real_device, CL_DRIVER_VERSION, sizeof release - 1, release, NULL);
    if (strtol(release, NULL, 10) >= 4)
        replace(source, "__asm__ volatile(\"\");", "volatile int met = 0;");
}

MOCK(cl_program, clCreateProgramWithSource, cl_context context, __attribute__((unused)) cl_uint count,
     const char **texts, const size_t *lengths, cl_int *result) {
    /* OpenCL allows 3 ulp. */
    static const char rough_roots[] =
        "#define ROOT __attribute__((overloadable)) static\n"
        "ROOT float rough_sqrt(float x) { float r = sqrt(x); return r > 0 && r < INFINITY ? "
        "as_float(as_int(r) + as_int(x) % 7 - 3) : r; }\n"
        "ROOT double rough_sqrt(double x) { return sqrt(x); }\n"
        "#undef ROOT\n#undef sqrt\n#define sqrt rough_sqrt\n";
    const char *slash = current->has_rough_quotients ? strstr(*texts, " / ") : NULL;
    char *first = slash ? strndup(*texts, (size_t)(slash - *texts)) : strdup(*texts);
    avoid_assembly(first);
    const char *pieces[] = {current->has_rough_roots ? rough_roots : " ", first,
                            slash ? " * 1.0000001F" : " ", slash ? slash : " "};
    cl_program program = REAL(clCreateProgramWithSource)(context, 4, pieces, lengths, result);
    free(first);
    return program;
}

MOCK(cl_program, clCreateProgramWithBinary, cl_context context, cl_uint count,
     __attribute__((unused)) void *devices, const size_t *lengths, const unsigned char **binaries,
     cl_int *status, cl_int *result) {
    return REAL(clCreateProgramWithBinary)(context, count, &real_device, lengths, binaries, status, result);
}

MOCK(cl_int, clBuildProgram, cl_program program, cl_uint count, __attribute__((unused)) void *devices,
     const char *options, __attribute__((unused)) void *callback, void *context) {
    const bool is_version_2 = strstr(current->version, "OpenCL 2") != NULL;
    if (strstr(options, is_version_2 ? "-cl-std=CL3.0" : "-cl-std=CL2.0") ||
        (strstr(options, "-cl-fp32-correctly") && !(current->floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)))
        return CL_INVALID_BUILD_OPTIONS;
    char *real_options = strdup(options);
    replace(real_options, "-cl-std=CL2.0", "-cl-std=CL3.0");
    if (!find_real_extension("clHostMemAllocINTEL")) /* Intel's runtime has sub-groups, and PoCL has none */
        replace(real_options, "-DWEFT_OPENCL_SUB_GROUPS", "");
    const cl_int result = REAL(clBuildProgram)(program, count, &real_device, real_options, NULL, context);
    free(real_options);
    return result;
}

MOCK(cl_int, clGetProgramBuildInfo, cl_program program, __attribute__((unused)) void *device,
     cl_program_build_info property, size_t room, void *value, size_t *bytes) {
    return REAL(clGetProgramBuildInfo)(program, real_device, property, room, value, bytes);
}

MOCK(cl_int, clGetKernelWorkGroupInfo, cl_kernel kernel, __attribute__((unused)) void *device,
     cl_kernel_work_group_info property, size_t room, void *value, size_t *bytes) {
    return REAL(clGetKernelWorkGroupInfo)(kernel, real_device, property, room, value, bytes);
}

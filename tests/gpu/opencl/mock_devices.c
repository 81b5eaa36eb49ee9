/* The capabilities that the drivers report, as their own sources have them. */
#include "mock.h"

#define COARSE CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
#define FINE (COARSE | CL_DEVICE_SVM_FINE_GRAIN_BUFFER)

#define LEAST_FLOATS (CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN)
#define IEEE_FLOATS (LEAST_FLOATS | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_DENORM | CL_FP_FMA)
#define ROUNDED_FLOATS (IEEE_FLOATS | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)

#define LEAST_ATOMICS (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)
#define ALL_ATOMICS                                                                    \
    (LEAST_ATOMICS | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
#define WIDE_ATOMICS "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "

enum { UNIFIED_ACCESS = 1, UNIFIED_ATOMICS = 2 };

/* intel/compute-runtime: cl_device_caps.cpp, compiler_product_helper.cpp, hw_info_pvc.cpp and
 * hw_info_dg2.cpp. */
#define INTEL_GPU                                                                                           \
    .version = "OpenCL 3.0 NEO ", .type = CL_DEVICE_TYPE_GPU, .vendor = 0x8086, .virtual_memory = COARSE,   \
    .atomics = ALL_ATOMICS, .floats = ROUNDED_FLOATS, .unified_host = UNIFIED_ACCESS,                       \
    .unified_device = UNIFIED_ACCESS | UNIFIED_ATOMICS, .unified_shared = UNIFIED_ACCESS | UNIFIED_ATOMICS, \
    .work_items = 1024, .sub_groups = 64, .argument_bytes = 2048

/* Mesa: api/device.rs and core/device.rs of src/gallium/frontends/rusticl. It has double only on request. */
#define RUSTICL                                                                                         \
    .version = "OpenCL 3.0 ", .extensions = "cl_khr_global_int32_base_atomics cl_khr_subgroup_shuffle", \
    .atomics = LEAST_ATOMICS, .floats = LEAST_FLOATS, .work_items = 1024, .sub_groups = 32,             \
    .argument_bytes = 4096

/* Not a vendor's: each of these has everything but one. */
#define MADE_UP                                                                                             \
    .type = CL_DEVICE_TYPE_GPU, .extensions = WIDE_ATOMICS, .atomics = ALL_ATOMICS, .doubles = IEEE_FLOATS, \
    .work_items = 1024, .argument_bytes = 4096

const mock_device mock_devices[] = {
    {"old", MADE_UP, .version = "OpenCL 1.2 ", .floats = ROUNDED_FLOATS},
    {"unshared", MADE_UP, .version = "OpenCL 3.0 ", .floats = ROUNDED_FLOATS},
    {"rough_quotients", MADE_UP, .version = "OpenCL 3.0 ", .virtual_memory = FINE, .floats = IEEE_FLOATS,
     .has_rough_quotients = true},
    {"rusticl_radeonsi", RUSTICL, .type = CL_DEVICE_TYPE_GPU, .vendor = 0x1002, .virtual_memory = COARSE,
     .maps_copies = true},
    {"rusticl_llvmpipe", RUSTICL, .type = CL_DEVICE_TYPE_CPU, .vendor = 0x10005,
     .virtual_memory = FINE | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM},

    /* ROCm/clr: rocdevice.cpp, rocsettings.cpp and cl_device.cpp, for gfx9 and later. */
    {"rocm", .version = "OpenCL 2.0 ", .type = CL_DEVICE_TYPE_GPU, .vendor = 0x1002,
     .extensions = WIDE_ATOMICS "cl_khr_fp64 cl_khr_subgroups cl_amd_device_attribute_query",
     .virtual_memory = FINE, .floats = ROUNDED_FLOATS, .doubles = IEEE_FLOATS, .work_items = 256,
     .work_items_if_required = 1024, .argument_bytes = 1024},

    {"intel_max", INTEL_GPU, .doubles = IEEE_FLOATS,
     .extensions = WIDE_ATOMICS "cl_khr_fp64 cl_khr_subgroups cl_intel_unified_shared_memory"},
    {"intel_arc", INTEL_GPU, .extensions = WIDE_ATOMICS "cl_khr_subgroups cl_intel_unified_shared_memory"},
    {"coarse", MADE_UP, .version = "OpenCL 3.0 ", .virtual_memory = COARSE, .floats = ROUNDED_FLOATS},
    {"rough_roots", MADE_UP, .version = "OpenCL 3.0 ", .virtual_memory = FINE, .floats = IEEE_FLOATS,
     .has_rough_roots = true},
    {"single", .version = "OpenCL 3.0 ", .type = CL_DEVICE_TYPE_CPU, .extensions = WIDE_ATOMICS,
     .virtual_memory = FINE, .atomics = ALL_ATOMICS, .floats = ROUNDED_FLOATS, .work_items = 1024,
     .argument_bytes = 4096},
    {0},
};

/* The only place outside a back end's own folder that names it. */
#include "core/backend.h"

extern const weft_backend weft_serial_backend, weft_threads_backend, weft_check_backend;
extern const weft_backend weft_cuda_backend, weft_opencl_backend;

const weft_backend *const weft_backends[] = {
    &weft_serial_backend, &weft_threads_backend, &weft_check_backend,
    &weft_cuda_backend,   &weft_opencl_backend,  NULL,
};

_Static_assert(sizeof weft_backends / sizeof weft_backends[0] - 1 <= WEFT_MAX_BACKEND_COUNT,
               "a device's number cannot tell so many back ends apart");

/* The binary interface between Kokkos and its tools, as far as Weft speaks it. Every function is optional. */
#ifndef WEFT_TOOLS_KOKKOS_INTERFACE_H
#define WEFT_TOOLS_KOKKOS_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KOKKOS_INTERFACE_VERSION = 20240906 };

/* A device's id is its type, its number and an instance. */
enum {
    KOKKOS_TYPE_SHIFT = 24,
    KOKKOS_NUMBER_SHIFT = 17,
    KOKKOS_NUMBER_MASK = 0x7F,
    KOKKOS_INSTANCE_MASK = 0x1FFFF
};

typedef enum kokkos_device_type {
    KOKKOS_SERIAL = 0,
    KOKKOS_OPENMP = 1,
    KOKKOS_CUDA = 2,
    KOKKOS_HIP = 3,
    KOKKOS_OPENMP_TARGET = 4,
    KOKKOS_HPX = 5,
    KOKKOS_THREADS = 6,
    KOKKOS_SYCL = 7,
    KOKKOS_OPENACC = 8,
    KOKKOS_UNKNOWN = 9,
} kokkos_device_type;

typedef struct kokkos_space {
    char name[64];
} kokkos_space;

typedef struct kokkos_services {
    void (*fence)(uint32_t device);
    void (*reserved[31])(void);
} kokkos_services;

typedef struct kokkos_settings {
    bool requires_global_fencing;
    bool reserved[255];
} kokkos_settings;

typedef void kokkos_init(int position, uint64_t version, uint32_t device_count, void *devices);
typedef void kokkos_notice(void);
typedef void kokkos_begin(const char *name, uint32_t device, uint64_t *id);
typedef void kokkos_end(uint64_t id);
typedef void kokkos_push(const char *name);
typedef void kokkos_memory(kokkos_space space, const char *label, const void *pointer, uint64_t bytes);
typedef void kokkos_copy(kokkos_space target_space, const char *target_label, const void *target,
                         kokkos_space source_space, const char *source_label, const void *source,
                         uint64_t bytes);
typedef void kokkos_provide(uint32_t count, kokkos_services services);
typedef void kokkos_request(uint32_t count, kokkos_settings *settings);

#endif

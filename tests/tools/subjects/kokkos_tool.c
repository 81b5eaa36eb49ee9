/* A Kokkos tool as strict as the strictest: it takes no locks, and aborts at overlaps or an unknown space. */
#include "kokkos/interface.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)

/* All 64 bits of an id must come back. */
#define KERNEL_ID UINT64_C(0xFEDCBA9876543210)

static int is_started, is_busy, depth, kernels, copies, regions, fences, live_blocks, blocks;
static uint32_t last_device;
static kokkos_services services;

static void require(bool condition) {
    if (!condition)
        abort();
}

static void require_known(kokkos_space space) {
    require(strcmp(space.name, "Host") == 0 || strncmp(space.name, "Cuda", 4) == 0 ||
            strncmp(space.name, "SYCL", 4) == 0);
}

void kokkosp_init_library(int position, uint64_t version, uint32_t device_count, void *devices) {
    require(!is_started++ && position >= 0 && version == KOKKOS_INTERFACE_VERSION &&
            !device_count == !devices);
}

void kokkosp_provide_tool_programming_interface(uint32_t count, kokkos_services given) {
    require(count == 1);
    services = given;
}

void kokkosp_begin_parallel_for(const char *name, uint32_t device, uint64_t *id) {
    require(is_started && *name && !is_busy++);
    services.fence(device);
    sched_yield();
    last_device = device;
    *id = KERNEL_ID;
}

void kokkosp_end_parallel_for(uint64_t id) {
    require(id == KERNEL_ID && is_busy--);
    kernels++;
}

void kokkosp_begin_deep_copy(kokkos_space target_space, const char *target_label, const void *target,
                             kokkos_space source_space, const char *source_label, const void *source,
                             uint64_t bytes) {
    require_known(target_space);
    require_known(source_space);
    require(target_label && target && source_label && source && bytes == 1000 && !is_busy++);
}

void kokkosp_end_deep_copy(void) {
    require(is_busy--);
    copies++;
}

void kokkosp_end_fence(uint64_t id) {
    (void)id;
    fences++;
}

void kokkosp_push_profile_region(const char *name) {
    require(*name && !is_busy && depth++ == 0);
    regions++;
}

void kokkosp_pop_profile_region(void) {
    require(!is_busy && depth-- == 1);
}

void kokkosp_allocate_data(kokkos_space space, const char *label, const void *pointer, uint64_t bytes) {
    require_known(space);
    require(*label && pointer && bytes);
    live_blocks++;
    blocks++;
}

void kokkosp_deallocate_data(kokkos_space space, const char *label, const void *pointer, uint64_t bytes) {
    require_known(space);
    require(*label && pointer && bytes && live_blocks--);
}

void kokkosp_finalize_library(void) {
    require(is_started-- && !is_busy && !depth && !live_blocks);
    printf("%d kernels, %d copies, %d blocks, %d fences, %d regions; type %u\n", kernels, copies, blocks,
           fences, regions, last_device >> KOKKOS_TYPE_SHIFT);
}

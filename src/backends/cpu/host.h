/* What the two CPU back ends know about the machine. */
#ifndef WEFT_CPU_HOST_H
#define WEFT_CPU_HOST_H

#include "core/backend.h"

enum { WEFT_MAX_WORKERS = 1024 };

/* The slots that they share. */
weft_status weft_host_count_devices(uint32_t *count);
weft_status weft_host_describe(uint32_t thread_count, weft_device_info *info);
weft_status weft_host_find_entry(weft_program *program, uint32_t target);

/* $WEFT_THREADS, or else the CPUs that the affinity mask and the cgroup quota allow. */
weft_status weft_host_count_workers(uint32_t *count);

/* The CPUs, rounded up, that the tightest quota allows; 0 if none is set. The paths are as the two below. */
uint32_t weft_cgroup_cpu_quota(const char *membership_file, const char *mount_folder);
#define WEFT_CGROUP_MEMBERSHIP "/proc/self/cgroup"
#define WEFT_CGROUP_MOUNT "/sys/fs/cgroup"

#endif

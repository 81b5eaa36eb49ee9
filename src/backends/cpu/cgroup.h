/* The CPU quota of a container or a batch job, from either version of control groups. */
#ifndef WEFT_CPU_CGROUP_H
#define WEFT_CPU_CGROUP_H

#include <stdint.h>

/* The CPUs, rounded up, that the tightest quota allows; 0 if none is set. The paths are as the two below. */
uint32_t weft_cgroup_cpu_quota(const char *membership_file, const char *mount_folder);
#define WEFT_CGROUP_MEMBERSHIP "/proc/self/cgroup"
#define WEFT_CGROUP_MOUNT "/sys/fs/cgroup"

#endif

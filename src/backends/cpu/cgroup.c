#include "backends/cpu/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers. What is absent, or is "max", gives 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[PATH_MAX + 32], text[64] = "", *rest = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static uint32_t quota_in(const char *folder) {
    long long limit[2], period[2];
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] <= 0) {
        read_numbers(folder, "cpu.cfs_quota_us", limit);
        read_numbers(folder, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    if (limit[0] <= 0 || limit[1] <= 0)
        return 0;
    long long cpus = (limit[0] - 1) / limit[1] + 1;
    return cpus < UINT32_MAX ? (uint32_t)cpus : UINT32_MAX;
}

static uint32_t tighter(uint32_t left, uint32_t right) {
    return !left || (right && right < left) ? right : left;
}

/* A parent's quota binds too; and in a container, the group's own folder is often mounted as the top. */
static uint32_t quota_along(const char *mount_folder, const char *controller, const char *group) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", mount_folder, controller, group) >= (int)sizeof folder)
        return 0;
    char *below_top = folder + strlen(mount_folder) + strlen(controller);
    uint32_t quota = quota_in(folder);
    for (char *slash = strrchr(below_top, '/'); slash; slash = strrchr(below_top, '/')) {
        *slash = '\0';
        quota = tighter(quota, quota_in(folder));
    }
    return quota;
}

static bool lists_cpu(char *controllers) {
    for (const char *name = strsep(&controllers, ","); name; name = strsep(&controllers, ","))
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

uint32_t weft_cgroup_cpu_quota(const char *membership_file, const char *mount_folder) {
    FILE *file = fopen(membership_file, "re");
    if (!file)
        return 0;
    uint32_t quota = 0;
    /* Each line is HIERARCHY:CONTROLLERS:GROUP, with no controllers in version 2. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            quota = tighter(quota, quota_along(mount_folder, "", group));
        else if (group && lists_cpu(controllers))
            quota = tighter(quota, quota_along(mount_folder, "/cpu", group));
    }
    fclose(file);
    return quota;
}

#include "commands.h"
#include "conformance/conformance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/device.h>

static const char usage[] =
    "usage: weft devices\n"
    "       weft devices --test [NAME]\n\n"
    "Lists the devices, why any back end is unavailable, and which device 'auto' is.\n\n"
    "  --test [NAME]  run a conformance set on that device (default: auto), compare its results with\n"
    "                 serial's, and print a report; the exit status is 1 if a check fails\n";

/* A check takes a few seconds when its driver has to compile it. One that takes this long has hung. */
enum { SECONDS_FOR_A_CHECK = 120 };

static void print_unavailable(const char *name) {
    printf("%-9s unavailable: %s\n", name, weft_error_message());
}

static void print_device(const char *backend, uint32_t index) {
    weft_device_info info = {.size = sizeof info};
    if (weft_backend_describe_device(backend, index, &info) != WEFT_OK) {
        snprintf(info.name, sizeof info.name, "%s:%u", backend, index);
        print_unavailable(info.name);
        return;
    }
    printf("%-9s %s, %u %s%s, %.1f GiB\n", info.name, info.description, info.compute_units,
           info.is_gpu ? "multiprocessor" : "thread", info.compute_units == 1 ? "" : "s",
           (double)info.memory_bytes / (1 << 30));
    if (*info.lacks)
        printf("%-9s it lacks %s\n", "", info.lacks);
    if (!info.has_same_bits)
        printf("%-9s its floats can differ from other devices', so 'auto' never takes it\n", "");
}

static void print_backend(const char *backend) {
    uint32_t count = 0;
    if (weft_backend_count_devices(backend, &count) != WEFT_OK)
        print_unavailable(backend);
    for (uint32_t i = 0; i < count; i++)
        print_device(backend, i);
}

static void print_automatic_choice(void) {
    weft_device *device = NULL;
    if (weft_device_open("auto", &device) == WEFT_OK)
        printf("%-9s is %s\n", "auto", weft_device_name(device));
    else
        print_unavailable("auto");
    weft_device_close(device);
}

int command_devices(int argc, char **argv) {
    if (argc > 1 && argc < 4 && strcmp(argv[1], "--test") == 0 && (argc == 2 || argv[2][0] != '-')) {
        const char *name = argc == 3 ? argv[2] : "auto";
        return conformance_report(name, conformance_checks, SECONDS_FOR_A_CHECK) ? EXIT_SUCCESS
                                                                                 : EXIT_FAILURE;
    }
    if (argc > 1) {
        bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    for (size_t i = 0; weft_backend_name(i); i++)
        print_backend(weft_backend_name(i));
    print_automatic_choice();
    return EXIT_SUCCESS;
}

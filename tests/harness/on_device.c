/* on-device DEVICE PROGRAM [ARGUMENT...]: runs a program with WEFT_DEVICE set, or skips if the device is
 * absent. */
#include "harness/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/device.h>

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s DEVICE PROGRAM [ARGUMENT...]\n", argv[0]);
        return EXIT_FAILURE;
    }
    weft_device_close(test_open_or_skip(argv[1]));
    if (setenv("WEFT_DEVICE", argv[1], 1) == 0)
        execvp(argv[2], argv + 2);
    perror(argv[2]);
    return EXIT_FAILURE;
}

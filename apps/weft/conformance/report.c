#include "conformance.h"

#include "support/clock.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* These are the exit statuses of the child processes. A sanitizer or a driver that gives up uses 1. */
typedef enum verdict { PASSED = 0, NOT_OFFERED = 40, FAILED = 41, HUNG = 128 + SIGALRM } verdict;

typedef verdict child_step(const char *device_name, const conformance_check *check);

static verdict describe_device(const char *device_name, const conformance_check *check) {
    (void)check;
    weft_device *device = NULL;
    weft_device_info info = {.size = sizeof info};
    const bool is_open =
        weft_device_open(device_name, &device) == WEFT_OK && weft_device_describe(device, &info) == WEFT_OK;
    if (is_open)
        printf("%s: %s (compute units: %u, memory: %.1f GiB)\n", info.name, info.description,
               info.compute_units, (double)info.memory_bytes / (1 << 30));
    else
        printf("unavailable: %s\n", weft_error_message());
    weft_device_close(device);
    return is_open ? PASSED : FAILED;
}

static weft_status run_trial(trial *self, const char *device_name, const conformance_check *check) {
    WEFT_TRY(trial_open(self, device_name));
    return check->run(self);
}

static verdict run_check(const char *device_name, const conformance_check *check) {
    const double start = monotonic_seconds();
    trial tested = {0}, reference = {0};
    weft_status status = run_trial(&tested, device_name, check);
    const bool is_lacking = status == WEFT_ERROR_UNAVAILABLE && check->is_optional;
    if (status == WEFT_OK)
        status = run_trial(&reference, "serial", check);
    if (status == WEFT_OK)
        status = trial_compare(&tested, &reference);
    if (status == WEFT_OK && trial_checksum(&reference) != check->checksum)
        status = weft_error_report(WEFT_ERROR_DEVICE,
                                   "serial's results have the checksum 0x%08X here, and 0x%08X elsewhere",
                                   trial_checksum(&reference), check->checksum);
    if (status == WEFT_OK)
        printf("%-12s %.1f s\n", "passed", monotonic_seconds() - start);
    else
        printf("%-12s %s\n", is_lacking ? "not offered" : "FAILED", weft_error_message());
    (void)fflush(stdout); /* closing a device that has failed may crash */
    trial_close(&reference);
    trial_close(&tested);
    if (status == WEFT_OK)
        return PASSED;
    return is_lacking ? NOT_OFFERED : FAILED;
}

/* Prints a line, which the child ends unless it dies first. */
static verdict run_in_child(const char *heading, child_step *step, const char *device_name,
                            const conformance_check *check, unsigned seconds) {
    printf("%-16s", heading);
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL);
        alarm(seconds);
        exit(step(device_name, check));
    }
    const int status = child < 0 ? -1 : process_wait(child);
    if (status == PASSED || status == NOT_OFFERED || status == FAILED)
        return (verdict)status;
    printf("%-12s ", "FAILED");
    if (status < 0)
        printf("no process could be started: %s\n", strerror(errno));
    else if (status == HUNG)
        printf("it had not finished after %u s, so the rest are left out\n", seconds);
    else if (status > 128)
        printf("the process died: %s\n", strsignal(status - 128));
    else
        printf("the process exited with status %d\n", status);
    return status == HUNG ? HUNG : FAILED;
}

bool conformance_report(const char *device_name, const conformance_check *checks,
                        unsigned seconds_for_a_check) {
    struct utsname host = {0};
    (void)uname(&host);
    printf("%-16s%s\n%-16s%s %s, %s\n", "weft", WEFT_PROGRAM_VERSION, "host", host.sysname, host.release,
           host.machine);
    if (run_in_child("device", describe_device, device_name, NULL, seconds_for_a_check) != PASSED)
        return false;
    putchar('\n');

    unsigned passed = 0, lacking = 0, failed = 0;
    verdict latest = PASSED;
    for (const conformance_check *check = checks; check->name && latest != HUNG; check++) {
        latest = run_in_child(check->name, run_check, device_name, check, seconds_for_a_check);
        passed += latest == PASSED;
        lacking += latest == NOT_OFFERED;
        failed += latest == FAILED || latest == HUNG;
    }
    printf("\n%u passed, %u not offered, %u failed. %s\n", passed, lacking, failed,
           failed ? "Do not trust Weft on this device, and please report a bug with this text."
                  : "The device gave the right bits.");
    return failed == 0;
}

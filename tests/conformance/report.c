/* Each way in which a device can go wrong becomes a line of the conformance report. */
#include "conformance.h"
#include "harness/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool is_reference(const trial *self) {
    return strcmp(weft_device_name(self->device), "serial") == 0;
}

/* This is a published value of the hash FNV-1a. */
#define FOOBAR 0xBF9CF968U

static weft_status agrees(trial *self) {
    return trial_keep(self, "letters", "foobar", 6, 1);
}

static weft_status differs(trial *self) {
    const uint32_t words[] = {1, 2, is_reference(self) ? 0x30 : 0x31, 4};
    return TRIAL_KEEP(self, "words", words, 4);
}

static weft_status comes_short(trial *self) {
    const uint32_t words[] = {1, 2, 3};
    return TRIAL_KEEP(self, "words", words, is_reference(self) ? 3 : 2);
}

static weft_status is_refused(trial *self) {
    (void)self;
    return weft_error_report(WEFT_ERROR_UNAVAILABLE, "it has no double");
}

static weft_status dies(trial *self) {
    (void)self;
    return raise(SIGKILL) ? WEFT_ERROR_SYSTEM : WEFT_OK;
}

static weft_status hangs(trial *self) {
    (void)self;
    return pause() ? WEFT_ERROR_SYSTEM : WEFT_OK;
}

static const char *report_on(const char *device, const conformance_check *checks, unsigned seconds,
                             bool is_trusted) {
    (void)fflush(stdout);
    const int terminal = dup(STDOUT_FILENO), file = open("report", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_int_equal(dup2(file, STDOUT_FILENO), STDOUT_FILENO);
    const bool verdict = conformance_report(device, checks, seconds);
    (void)fflush(stdout);
    assert_int_equal(dup2(terminal, STDOUT_FILENO), STDOUT_FILENO);
    close(terminal);
    close(file);
    assert_int_equal(verdict, is_trusted);
    return scratch_read("report");
}

TEST(a_device_may_lack_what_is_optional) {
    const conformance_check checks[] = {
        {"same", agrees, FOOBAR, false}, {"doubles", is_refused, 0, true}, {0}};
    const char *report = report_on("threads", checks, 60, true);
    assert_contains(report, "same            passed");
    assert_contains(report, "not offered  it has no double");
    assert_contains(report, "1 passed, 1 not offered, 0 failed");
}

TEST(every_kind_of_failure_is_named_and_the_rest_still_run) {
    const conformance_check checks[] = {{"bits", differs, 0, true},
                                        {"length", comes_short, 0, false},
                                        {"needed", is_refused, 0, false},
                                        {"crash", dies, 0, false},
                                        {"host", agrees, 1, false},
                                        {"same", agrees, FOOBAR, false},
                                        {0}};
    const char *report = report_on("threads", checks, 60, false);
    assert_contains(report, "words: 1 of 4 elements differ; element 2 is 0x31, and 0x30 on serial");
    assert_contains(report, "words: there are 2 elements, and 3 on serial");
    assert_contains(report, "FAILED       it has no double");
    assert_contains(report, "checksum 0xBF9CF968 here, and 0x00000001 elsewhere");
    assert_contains(report, "the process died: Killed");
    assert_contains(report, "1 passed, 0 not offered, 5 failed");
}

TEST(a_hang_ends_the_run) {
    const conformance_check checks[] = {{"hang", hangs, 0, false}, {"same", agrees, FOOBAR, false}, {0}};
    const char *report = report_on("threads", checks, 3, false);
    assert_contains(report, "it had not finished after 3 s");
    assert_contains(report, "0 passed, 0 not offered, 1 failed");
}

TEST(a_device_that_is_not_there_is_not_trusted) {
    const conformance_check checks[] = {{"same", agrees, FOOBAR, false}, {0}};
    assert_contains(report_on("abacus", checks, 60, false), "there is no device called 'abacus'");
}

TEST_MAIN_NO_DEVICE(scratch_test(a_device_may_lack_what_is_optional),
                    scratch_test(every_kind_of_failure_is_named_and_the_rest_still_run),
                    scratch_test(a_hang_ends_the_run),
                    scratch_test(a_device_that_is_not_there_is_not_trusted))

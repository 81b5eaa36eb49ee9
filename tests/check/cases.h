/* Small programs, each of which is correct until its mistake is planted. */
#ifndef WEFT_TESTS_CHECK_CASES_H
#define WEFT_TESTS_CHECK_CASES_H

#include <weft/weft.h>

typedef struct case_setting case_setting;

typedef struct mistake_case {
    const char *name;
    weft_status (*run)(case_setting *setting, const weft_kernel *kernel);
    const weft_kernel *kernel;
    const char *words[3]; /* that the report must hold */
    /* The report must name the lines of cases.kernel.c that end in these comments. */
    const char *tags[2];
} mistake_case;

extern const mistake_case mistake_cases[];
extern const size_t mistake_case_count;

enum { REPORT_BYTES = 1024 };

/* Opens the device, runs the case, and closes it. */
weft_status mistake_case_run(const mistake_case *chosen, const char *device_name, bool is_planted,
                             char report[REPORT_BYTES]);

#endif

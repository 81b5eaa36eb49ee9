/* Runs compilers side by side, and shows what they say only once. */
#ifndef WEFT_CC_JOBS_H
#define WEFT_CC_JOBS_H

#include "words.h"

#include <stdio.h>
#include <sys/types.h>

enum { MOST_JOBS = 31 };

typedef enum job_state { JOB_WAITING, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED } job_state;

typedef struct job {
    const char *purpose; /* completes "failed while ..." */
    const char *hint;    /* shown after a failure, unless NULL */
    word_list command;
    unsigned needs; /* bit i is set if job i must succeed first */
    bool is_slow;   /* started early */
    /* Optional: makes the command's input, just before it starts. If it fails, it has set the hint. */
    bool (*prepare)(struct job *starting);
    const void *context; /* for that */
    job_state state;
    pid_t process;
    FILE *messages;
} job;

typedef struct job_list {
    job items[MOST_JOBS];
    unsigned count;
} job_list;

/* Of several jobs that fail, the one added first is shown. */
job *jobs_add(job_list *jobs, const char *purpose);

/* The job's bit for `needs`. */
unsigned jobs_bit(const job_list *jobs, const job *which);

/* Runs no more at once than `most_at_once`, unless that is 0, or than there are CPUs. True if all succeeded.
 */
bool jobs_run(job_list *jobs, unsigned most_at_once, bool verbose);

/* From now on a signal to stop makes jobs_run end its compilers and fail, so that the caller can tidy up. */
void jobs_defer_signals(void);

/* Dies of that signal, if one came. */
void jobs_raise_deferred_signal(void);

#endif

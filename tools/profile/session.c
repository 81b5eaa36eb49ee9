#include "session.h"

#include "interrupt.h"
#include "nvtx.h"
#include "report.h"
#include "support/clock.h"
#include "support/file.h"
#include "trace.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool is_recording;
static atomic_int members;
static uint64_t start_time;
static bool is_forked_child;

static bool complain(const char *path) {
    fprintf(stderr, "weft profile: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

/* A long run should not end in finding that its report cannot be written. */
static bool check_writable(const char *path) {
    atomic_file file;
    if (!*path || strncmp(path, "/dev/", 5) == 0)
        return true;
    if (!atomic_file_open(&file, path))
        return complain(path);
    atomic_file_discard(&file);
    return true;
}

static void write_file(const char *path, void (*write)(FILE *, const report *), const report *results) {
    atomic_file file;
    if (!*path)
        return;
    bool is_open = atomic_file_open(&file, path);
    if (is_open)
        write(file.stream, results);
    if (!is_open || !atomic_file_commit(&file))
        complain(path);
}

/* In one write, so that the summaries of several ranks do not mix. */
static void print_summary(const report *results) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    report_write_text(stream ? stream : stderr, results);
    if (stream && fclose(stream) == 0)
        fwrite(text, 1, size, stderr);
    free(text);
}

static void write_reports(const report *results) {
    /* The program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), previous = uselocale(plain);
    write_file(settings.json, report_write_json, results);
    write_file(settings.html, report_write_html, results);
    write_file(settings.summary, report_write_text, results);
    if (!settings.is_quiet && !*settings.summary)
        print_summary(results);
    uselocale(previous);
    if (plain)
        freelocale(plain);
}

static void sign_receipt(void) {
    FILE *receipt = settings.receipt ? fopen(settings.receipt, "r+e") : NULL;
    if (receipt) {
        fputc('\n', receipt);
        fclose(receipt);
    }
}

static void stop_and_report(void) {
    if (!atomic_exchange(&is_recording, false))
        return;
    for (thread_record *each = threads_first(); each; each = each->next) {
        pthread_mutex_lock(&each->lock);
        thread_close_regions(each);
        pthread_mutex_unlock(&each->lock);
    }
    if (!trace_close())
        complain(settings.trace);
    report results;
    if (report_gather(&results, monotonic_nanoseconds() - start_time))
        write_reports(&results);
    else
        fputs("weft profile: out of memory for the report\n", stderr);
    report_free(&results);
    sign_receipt();
}

/* The process must not exit while another thread is still writing. */
static void finish(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (is_forked_child)
        return;
    pthread_mutex_lock(&lock);
    stop_and_report();
    pthread_mutex_unlock(&lock);
}

static void stop_in_child(void) {
    is_forked_child = true;
    is_recording = false;
    trace_abandon();
}

static void start(void) {
    if (!settings_read() || !check_writable(settings.json) || !check_writable(settings.html) ||
        !check_writable(settings.summary))
        return;
    if (*settings.trace && !trace_open(settings.trace)) {
        complain(settings.trace);
        return;
    }
    if (settings.wants_nvtx && !HAS_NVTX)
        site_note("there are no NVTX ranges: the profiler was built without the CUDA toolkit's headers");
    counters_choose(settings.counters);
    pthread_atfork(NULL, NULL, stop_in_child);
    start_time = monotonic_nanoseconds();
    is_recording = true;
    if (settings.receipt)
        finish_when_interrupted(finish);
}

/* This runs after all exit handlers, and so after Weft has handed in its last times. */
__attribute__((destructor)) static void finish_at_exit(void) {
    finish();
}

bool session_join(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    members++;
    return is_recording;
}

void session_leave(void) {
    if (--members == 0)
        finish();
}

bool session_is_recording(void) {
    return atomic_load_explicit(&is_recording, memory_order_acquire);
}

thread_record *session_lock_thread(void) {
    thread_record *self = session_is_recording() ? thread_own() : NULL;
    if (self)
        pthread_mutex_lock(&self->lock);
    return self;
}

void record_duration(site *where, uint64_t nanoseconds, double weight) {
    pthread_mutex_lock(&where->lock);
    distribution_add(&where->totals.nanoseconds, nanoseconds, weight);
    pthread_mutex_unlock(&where->lock);
}

void record_costly(site *where, uint64_t activity) {
    pthread_mutex_lock(&where->lock);
    where->totals.costly_count++;
    recurrence_note(&where->totals.costly, activity);
    pthread_mutex_unlock(&where->lock);
}

static void count_block(site *where, uint64_t bytes, bool is_freed) {
    site_totals *totals = &where->totals;
    pthread_mutex_lock(&where->lock);
    if (is_freed) {
        totals->live_bytes -= bytes < totals->live_bytes ? bytes : totals->live_bytes;
    } else {
        totals->count++;
        totals->live_bytes += bytes;
        totals->peak_bytes =
            totals->live_bytes > totals->peak_bytes ? totals->live_bytes : totals->peak_bytes;
    }
    pthread_mutex_unlock(&where->lock);
}

void record_block(const weft_allocation *block, bool is_freed) {
    site *resource =
        session_is_recording() ? site_find(SITE_RESOURCE, NULL, block->device, block->resource) : NULL;
    site *label = resource ? site_find(SITE_LABEL, resource, "", block->label) : NULL;
    if (!label)
        return;
    count_block(resource, block->bytes, is_freed);
    count_block(label, block->bytes, is_freed);
    if (block->is_from_driver && !is_freed)
        record_costly(label, block->last_activity);
}

void record_region_push(const char *name) {
    thread_record *self = session_lock_thread();
    if (!self)
        return;
    nvtx_push(name);
    thread_push_region(self, name);
    pthread_mutex_unlock(&self->lock);
}

void record_region_pop(void) {
    thread_record *self = session_lock_thread();
    if (!self)
        return;
    if (self->depth > 0)
        nvtx_pop();
    thread_pop_region(self);
    pthread_mutex_unlock(&self->lock);
}

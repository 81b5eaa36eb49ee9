#include "profiling.h"

#include "subjects/busy.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char weft_subject[] = SUBJECTS "weft_subject";
const char with_kokkos_tool[] = "KOKKOS_TOOLS_LIBS=" SUBJECTS "libkokkos_tool.so";

const json *load_json(const char *path) {
    static json *latest;
    size_t size = 0, offset = 0;
    char *text = read_whole_file(path, &size);
    json_free(latest);
    latest = text ? json_parse(text, size, &offset) : NULL;
    free(text);
    if (!latest)
        fail_msg("%s is missing, or is not JSON at byte %zu", path, offset);
    return latest;
}

const json *find_by(const json *object, const char *key, const char *field, const char *text) {
    for (const json *each = json_elements(object, key); each; each = each->next)
        if (strcmp(json_text(each, field), text) == 0)
            return each;
    fail_msg("none of the %s has the %s '%s'", key, field, text);
    return NULL;
}

size_t count_elements(const json *object, const char *key) {
    size_t count = 0;
    for (const json *each = json_elements(object, key); each; each = each->next)
        count++;
    return count;
}

bool has_note(const json *profile, const char *words) {
    const json *note = json_elements(profile, "notes");
    while (note && !strstr(note->text, words))
        note = note->next;
    return note != NULL;
}

double counter_of(const json *row, const char *name) {
    return json_number(json_member(row, "counters"), name);
}

void expect_between(double value, double least, double most, const char *what, const char *file, int line) {
    if (!(value >= least && value <= most))
        fail_msg("%s:%d: %s is %.10g, not from %.10g to %.10g", file, line, what, value, least, most);
}

static const json *row_of(const json *owner, double tid) {
    const json *row = json_elements(owner, "threads");
    while (row && json_number(row, "tid") != tid)
        row = row->next;
    assert_non_null(row);
    return row;
}

void expect_uneven_rows(const char *output, double spare_faults) {
    const json *profile = load_json("p.json");
    const json *kernel = find_by(profile, "kernels", "name", "uneven"),
               *region = find_by(profile, "regions", "name", "work");
    double sum = 0, fault_sum = 0;
    assert_int_equal(count_elements(kernel, "threads"), BUSY_WORKERS);
    for (int worker = 0; worker < BUSY_WORKERS; worker++) {
        char *next = strstr(output, "worker ");
        assert_non_null(next);
        double tid = strtod(next + strlen("worker "), &next), time = strtod(next, &next),
               faults = strtod(next, &next);
        output = next;
        const json *row = row_of(kernel, tid);
        assert_between(time, 20e6 * (1 << worker), 1e10);
        assert_between(counter_of(row, "cpu_time_ns"), time, 1.05 * time);
        assert_between(faults, BUSY_PAGES << worker, 1e6);
        assert_between(counter_of(row, "page_faults"), faults, faults + spare_faults);
        assert_between(counter_of(row_of(region, tid), "cpu_time_ns"), time, time + 4e6);
        sum += counter_of(row, "cpu_time_ns");
        fault_sum += counter_of(row, "page_faults");
    }
    assert_between(counter_of(kernel, "cpu_time_ns"), sum, sum);
    assert_between(counter_of(kernel, "page_faults"), fault_sum, fault_sum);
    assert_between(json_number(kernel, "imbalance"), 0.9 * 12 / 7, 1.1 * 12 / 7);
}

void require_subject(const char *path, const char *needs) {
    if (access(path, F_OK) != 0)
        skip_test("this build has no %s", needs);
}

void require_counter(const json *profile, const char *name) {
    const char *reason = json_text(find_by(profile, "counters", "name", name), "unavailable");
    if (*reason)
        skip_test("%s is unavailable: %s", name, reason);
}

#include "profiling.h"

#include "subjects/busy.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char weft_subject[] = SUBJECTS "weft_subject";
const char with_kokkos_tool[] = "KOKKOS_TOOLS_LIBS=" SUBJECTS "libkokkos_tool.so";

const json_t *load_json(const char *path) {
    static json_t *latest;
    json_error_t fault;
    json_decref(latest);
    latest = json_load_file(path, JSON_READING_FLAGS, &fault);
    if (!latest)
        fail_msg("%s is missing, or is not JSON: %s", path, fault.text);
    return latest;
}

const json_t *find_by(const json_t *object, const char *key, const char *field, const char *text) {
    FOR_EACH_ELEMENT(each, json_object_get(object, key)) {
        if (strcmp(text_in(each, field), text) == 0)
            return each;
    }
    fail_msg("none of the %s has the %s '%s'", key, field, text);
    return NULL;
}

size_t count_elements(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

bool has_note(const json_t *profile, const char *words) {
    FOR_EACH_ELEMENT(note, json_object_get(profile, "notes")) {
        if (strstr(json_string_value(note), words))
            return true;
    }
    return false;
}

double counter_of(const json_t *row, const char *name) {
    return number_in(json_object_get(row, "counters"), name);
}

void expect_between(double value, double least, double most, const char *what, const char *file, int line) {
    if (!(value >= least && value <= most))
        fail_msg("%s:%d: %s is %.10g, not from %.10g to %.10g", file, line, what, value, least, most);
}

static const json_t *row_of(const json_t *owner, double tid) {
    FOR_EACH_ELEMENT(row, json_object_get(owner, "threads")) {
        if (number_in(row, "tid") == tid)
            return row;
    }
    fail_msg("there is no row for thread %g", tid);
    return NULL;
}

void expect_uneven_rows(const char *output, double spare_faults) {
    const json_t *profile = load_json("p.json");
    const json_t *kernel = find_by(profile, "kernels", "name", "uneven"),
                 *region = find_by(profile, "regions", "name", "work");
    double sum = 0, fault_sum = 0;
    assert_int_equal(count_elements(kernel, "threads"), BUSY_WORKERS);
    for (int worker = 0; worker < BUSY_WORKERS; worker++) {
        char *next = strstr(output, "worker ");
        assert_non_null(next);
        double tid = strtod(next + strlen("worker "), &next), time = strtod(next, &next),
               faults = strtod(next, &next);
        output = next;
        const json_t *row = row_of(kernel, tid);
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
    assert_between(number_in(kernel, "imbalance"), 0.9 * 12 / 7, 1.1 * 12 / 7);
}

void require_subject(const char *path, const char *needs) {
    if (access(path, F_OK) != 0)
        skip_test("this build has no %s", needs);
}

void require_counter(const json_t *profile, const char *name) {
    const char *reason = text_in(find_by(profile, "counters", "name", name), "unavailable");
    if (*reason)
        skip_test("%s is unavailable: %s", name, reason);
}

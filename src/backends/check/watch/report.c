#include "report.h"

#include "places.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Of a longer path only the end is kept, since a report has room for three and its other words. */
enum { MOST_PATH_BYTES = 100, PHRASE_BYTES = 320 };

static const char *shorten(const char *where) {
    const size_t length = strlen(where);
    return length > MOST_PATH_BYTES ? where + length - MOST_PATH_BYTES : where;
}

static const char *verb_of(const weft_access *access) {
    static const char *const verbs[] = {[0] = "reads",
                                        [WEFT_ACCESS_WRITES] = "writes",
                                        [WEFT_ACCESS_IS_ATOMIC] = "atomically reads",
                                        [WEFT_ACCESS_IS_ATOMIC | WEFT_ACCESS_WRITES] = "atomically writes"};
    return verbs[access->kind];
}

static bool is_block_shared(const weft_check_region *region) {
    return region->mapping == 0;
}

static void describe_place(const weft_check_work *work, const weft_check_region *region, const void *address,
                           char text[WEFT_PLACE_BYTES]) {
    if (is_block_shared(region))
        (void)snprintf(text, WEFT_PLACE_BYTES, "byte %" PRId64 " of block-shared memory",
                       (int64_t)((uintptr_t)address - (uintptr_t)region->start));
    else
        weft_place_describe(work, region, address, text);
}

static void describe_access(const weft_access *access, bool names_kernel, bool names_line,
                            char text[PHRASE_BYTES]) {
    if (!access->kernel) {
        (void)snprintf(text, PHRASE_BYTES, "a %s %s it", access->where, verb_of(access));
        return;
    }
    (void)snprintf(text, PHRASE_BYTES, "lane %u of block %" PRIu32 "%s%.60s%s %s it %s%s", access->lane,
                   access->block, names_kernel ? " of kernel '" : "",
                   names_kernel ? access->kernel->name : "", names_kernel ? "'" : "", verb_of(access),
                   names_line ? "at " : "here", names_line ? shorten(access->where) : "");
}

static void describe_cause(const weft_watch_times *times, const weft_race *race, const char *last_atomic,
                           char text[PHRASE_BYTES]) {
    static const struct {
        const char *cause, *scope;
    } levels[] = {
        {"no barrier lies between them", "WEFT_BLOCK"},
        {"the blocks of a launch run in any order", "WEFT_GRID"},
        {"the two may overlap: no queue's order, event, barrier or wait puts one before the other",
         "WEFT_DEVICE"},
    };
    const int level = (race->earlier.time < times->block_start) + (race->earlier.time < times->command_start);
    if ((race->earlier.kind | race->later.kind) & WEFT_ACCESS_IS_ATOMIC)
        (void)snprintf(text, PHRASE_BYTES, "%s, and only one of the two is atomic", levels[level].cause);
    else if (last_atomic && race->earlier.kernel)
        (void)snprintf(
            text, PHRASE_BYTES,
            "%s. To hand data over, the atomic at %s must acquire and its partner must release, by "
            "their order or a fence, at %s scope",
            levels[level].cause, shorten(last_atomic), levels[level].scope);
    else
        (void)snprintf(text, PHRASE_BYTES, "%s", levels[level].cause);
}

weft_status weft_report_race(const weft_check_work *work, const weft_check_region *region,
                             const weft_watch_times *times, const weft_race *race, const char *last_atomic) {
    char place[WEFT_PLACE_BYTES], later[PHRASE_BYTES], earlier[PHRASE_BYTES], cause[PHRASE_BYTES];
    describe_place(work, region, race->address, place);
    describe_access(&race->later, false, false, later);
    describe_access(&race->earlier, race->earlier.time < times->command_start, true, earlier);
    describe_cause(times, race, last_atomic, cause);
    return weft_fail(WEFT_ERROR_DEVICE, "%s%sdata race on %s: %s, %s, and %s",
                     work->kernel ? shorten(race->later.where) : "", work->kernel ? ": " : "", place, later,
                     earlier, cause);
}

weft_status weft_report_stray_access(const weft_check_work *work, const weft_check_region *region,
                                     const weft_access *access, const void *address, size_t bytes) {
    char place[WEFT_PLACE_BYTES];
    const char *verb = access->kind & WEFT_ACCESS_WRITES ? "wrote" : "read";
    describe_place(work, region, address, place);
    if (is_block_shared(region))
        return weft_fail(WEFT_ERROR_DEVICE,
                         "%s: a lane %s outside the block's %zu bytes of shared memory, at %s",
                         shorten(access->where), verb, region->bytes, place);
    if (region->is_freed)
        return weft_fail(WEFT_ERROR_DEVICE, "%s: a lane %s %s, whose memory has been freed",
                         shorten(access->where), verb, place);
    return weft_fail(
        WEFT_ERROR_DEVICE,
        "%s: a lane %s outside the allocation that its pointer came from: %s is %zu bytes at byte "
        "%" PRId64 " of an allocation of %zu",
        shorten(access->where), verb, place, bytes, (int64_t)((uintptr_t)address - (uintptr_t)region->start),
        region->bytes);
}

weft_status weft_report_empty_read(const weft_check_work *work, const weft_check_region *region,
                                   const weft_access *access, const void *address,
                                   weft_contents_verdict verdict) {
    char place[WEFT_PLACE_BYTES];
    describe_place(work, region, address, place);
    if (verdict == WEFT_CONTENTS_PAST_SIZE)
        return weft_fail(WEFT_ERROR_DEVICE, "%s: a lane read %s, which is past the table's size of %" PRIu64,
                         shorten(access->where), place, weft_contents_rows(region));
    return weft_fail(WEFT_ERROR_DEVICE, "%s: a lane read %s, which was never written", shorten(access->where),
                     place);
}

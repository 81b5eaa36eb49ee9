#include "runner.h"

#include "core/error.h"
#include "core/heap.h"
#include "fibre.h"
#include "poison.h"
#include "trap_report.h"
#include <weft/detail/check/hooks.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_LANES = 1024,
    MOST_SHARED_BYTES = 48 * 1024,
    SHARED_ALIGNMENT = 64,
    MARGIN_BYTES = 256,    /* of poison on each side of block-shared memory, to show a write outside it */
    ATOMICS_PER_PAUSE = 4, /* on average */
};

typedef struct lane {
    weft_check_lane seen; /* by the kernel */
    weft_fibre fibre;
    const char *barrier; /* the one it waits at, or NULL */
} lane;

struct weft_runner {
    uint64_t seed, random;
    weft_scope_watch watch;
    const weft_check_launch *launch;
    uint64_t block;
    lane *current;
    bool is_in_lane;
    weft_status verdict;
    weft_trap trap;
    unsigned stack_count;
    lane lanes[MOST_LANES];
    uint16_t turns[MOST_LANES];
    uint64_t scratch[MOST_LANES];
    char *shared;
    uint32_t shared_space[(MOST_SHARED_BYTES + 2 * MARGIN_BYTES + SHARED_ALIGNMENT) / 4];
};

/* The hooks have no other way to find their block: atomics and views carry no handle. */
static _Thread_local weft_runner *running;

weft_status weft_runner_create(uint64_t seed, weft_runner **runner) {
    weft_runner *made = weft_heap_allocate_array(1, sizeof *made);
    if (!made)
        return weft_fail(WEFT_ERROR_MEMORY, "no memory for the lanes of the check device");
    char *space = (char *)made->shared_space + MARGIN_BYTES;
    made->shared = space + -(uintptr_t)space % SHARED_ALIGNMENT;
    made->seed = seed;
    *runner = made;
    return WEFT_OK;
}

void weft_runner_destroy(weft_runner *runner) {
    if (!runner)
        return;
    for (unsigned i = 0; i < runner->stack_count; i++)
        weft_fibre_release(&runner->lanes[i].fibre);
    weft_scope_watch_reset(&runner->watch);
    weft_heap_free(runner);
}

void weft_runner_settle(weft_runner *runner) {
    weft_scope_watch_reset(&runner->watch);
}

/* The upper half of a linear congruential generator, scaled to below `limit`. */
static uint32_t random_below(weft_runner *runner, uint32_t limit) {
    runner->random = runner->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((runner->random >> 32) * limit >> 32);
}

static void swap_turns(uint16_t *turns, uint32_t first, uint32_t second) {
    const uint16_t held = turns[first];
    turns[first] = turns[second];
    turns[second] = held;
}

/* Lane 0 runs WEFT_ONCE. Never first or last, it shows a barrier that is missing on either side of that. */
static void shuffle_turns(weft_runner *runner, uint32_t count) {
    uint16_t *turns = runner->turns;
    for (uint32_t i = 0; i < count; i++) {
        turns[i] = (uint16_t)i;
        swap_turns(turns, i, random_below(runner, i + 1));
    }
    if (turns[0] == 0 || turns[count - 1] == 0)
        swap_turns(turns, turns[0] == 0 ? 0 : count - 1, count / 2);
}

static void run_lane(void *argument) {
    const weft_runner *runner = argument;
    const weft_check_launch *launch = runner->launch;
    launch->entry(launch->arguments, &launch->shape, runner->block, runner->block + 1);
}

/* Runs every lane up to its next barrier or its end. One that pauses at an atomic goes again later. */
static weft_status run_phase(weft_runner *runner, uint32_t count) {
    shuffle_turns(runner, count);
    while (count > 0) {
        uint32_t paused = 0;
        for (uint32_t turn = 0; turn < count; turn++) {
            lane *next = runner->current = &runner->lanes[runner->turns[turn]];
            next->barrier = NULL;
            runner->is_in_lane = true;
            weft_fibre_resume(&next->fibre);
            runner->is_in_lane = false;
            WEFT_TRY(runner->verdict);
            if (runner->trap.kind != WEFT_TRAP_NONE)
                return weft_trap_report(runner->launch, next->seen.loop, runner->trap);
            if (next->fibre.is_running && !next->barrier)
                runner->turns[paused++] = runner->turns[turn];
        }
        count = paused;
    }
    runner->current = NULL;
    return WEFT_OK;
}

static weft_status require_one_barrier(const lane *lanes, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const char *first = lanes[0].barrier, *own = lanes[i].barrier;
        if (first == own || (first && own && strcmp(first, own) == 0))
            continue;
        const char *other = first ? own : NULL;
        return weft_fail(WEFT_ERROR_DEVICE,
                         "%s: not all lanes reach this barrier: lane %u waits here, and lane %u %s%s",
                         first ? first : own, first ? 0 : i, first ? i : 0, other ? "at " : "has finished",
                         other ? other : "");
    }
    return WEFT_OK;
}

static size_t shared_bytes_of(const weft_runner *runner) {
    return ((size_t)runner->launch->kernel->shared_bytes + 3) / 4 * 4;
}

static weft_status require_clean_margins(const weft_runner *runner) {
    uint32_t margin[MARGIN_BYTES / 4];
    weft_poison(margin, sizeof margin);
    if (memcmp(runner->shared - MARGIN_BYTES, margin, sizeof margin) == 0 &&
        memcmp(runner->shared + shared_bytes_of(runner), margin, sizeof margin) == 0)
        return WEFT_OK;
    const weft_kernel *kernel = runner->launch->kernel;
    return weft_fail(WEFT_ERROR_DEVICE, "%s:%u: a lane wrote outside the block's %u bytes of shared memory",
                     kernel->file, kernel->line, kernel->shared_bytes);
}

static weft_status run_block(weft_runner *runner) {
    const uint32_t count = runner->launch->kernel->lanes;
    weft_poison(runner->shared - MARGIN_BYTES, MARGIN_BYTES + shared_bytes_of(runner) + MARGIN_BYTES);
    weft_scope_watch_begin_block(&runner->watch);
    for (uint32_t i = 0; i < count; i++) {
        runner->lanes[i].seen =
            (weft_check_lane){.shared = runner->shared, .scratch = runner->scratch, .index = (int)i};
        weft_fibre_start(&runner->lanes[i].fibre, run_lane, runner);
    }
    do {
        WEFT_TRY(run_phase(runner, count));
        WEFT_TRY(require_one_barrier(runner->lanes, count));
    } while (runner->lanes[0].barrier);
    return require_clean_margins(runner);
}

static uint64_t greatest_common_divisor(uint64_t left, uint64_t right) {
    while (right != 0) {
        const uint64_t rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

/* A stride with no factor in common with the count visits every block once. */
static weft_status run_blocks(weft_runner *runner) {
    const uint64_t count = runner->launch->shape.block_count;
    uint64_t stride = random_below(runner, UINT32_MAX) % count;
    while (greatest_common_divisor(stride, count) != 1)
        stride++;
    runner->block = random_below(runner, UINT32_MAX) % count;
    for (uint64_t done = 0; done < count; done++) {
        WEFT_TRY(run_block(runner));
        runner->block = (runner->block + stride) % count;
    }
    return WEFT_OK;
}

static weft_status make_stacks(weft_runner *runner, uint32_t count) {
    for (; runner->stack_count < count; runner->stack_count++) {
        if (!weft_fibre_init(&runner->lanes[runner->stack_count].fibre, runner->stack_count))
            return weft_fail(WEFT_ERROR_MEMORY, "no memory for the stacks of %u lanes", count);
    }
    return WEFT_OK;
}

static weft_status add_whereabouts(const weft_runner *runner, weft_status status) {
    char lane_text[32] = "";
    if (runner->current)
        (void)snprintf(lane_text, sizeof lane_text, ", lane %d", runner->current->seen.index);
    return weft_fail(status, "%s (kernel '%s', block %" PRIu64 "%s, WEFT_CHECK_SEED=%" PRIu64 ")",
                     weft_error_message(), runner->launch->kernel->name, runner->block, lane_text,
                     runner->seed);
}

/* After a failure the lane is never resumed. */
static void pause_lane(weft_status verdict) {
    if (!running)
        return;
    running->verdict = verdict;
    weft_fibre_pause(&running->current->fibre);
}

static void stop_faulting_lane(weft_trap_kind kind, uintptr_t address) {
    if (!running || !running->is_in_lane)
        return;
    running->trap.kind = kind;
    running->trap.address = address;
    pause_lane(WEFT_OK);
}

weft_status weft_runner_run(weft_runner *runner, const weft_check_launch *launch) {
    const weft_kernel *kernel = launch->kernel;
    if (kernel->lanes < 32 || kernel->lanes > MOST_LANES || kernel->shared_bytes > MOST_SHARED_BYTES)
        return weft_fail(WEFT_ERROR_RANGE,
                         "kernel '%s' asks for %u lanes and %u bytes of shared memory, which no block has",
                         kernel->name, kernel->lanes, kernel->shared_bytes);
    WEFT_TRY(make_stacks(runner, kernel->lanes));
    weft_scope_watch_begin_launch(&runner->watch, kernel->name, launch->stamp, launch->past);
    runner->launch = launch;
    runner->verdict = WEFT_OK;
    runner->trap.kind = WEFT_TRAP_NONE;
    runner->random = (runner->seed << 32 ^ launch->stamp.number) * UINT64_C(0x9e3779b97f4a7c15);
    running = runner;
    weft_traps_begin(stop_faulting_lane);
    const weft_status status = run_blocks(runner);
    weft_traps_end();
    running = NULL;
    return status == WEFT_OK ? WEFT_OK : add_whereabouts(runner, status);
}

/* The hooks. They run on a lane's fibre. */

weft_check_lane *weft_detail_check_this_lane(void) {
    return running ? &running->current->seen : NULL;
}

void weft_detail_check_barrier(const char *where) {
    if (!running)
        return;
    lane *own = running->current;
    own->barrier = where;
    if (own->seen.loop)
        pause_lane(weft_fail(WEFT_ERROR_DEVICE,
                             "%s: not all lanes reach this barrier: it is inside the lane loop at %s", where,
                             own->seen.loop));
    weft_fibre_pause(&own->fibre);
}

static bool lies_in(const void *address, const void *start, size_t bytes) {
    return (uintptr_t)address - (uintptr_t)start < bytes;
}

void *weft_detail_check_atomic(const void *address, unsigned access, const char *where) {
    weft_runner *runner = running;
    if (!runner)
        return (void *)address;
    if (random_below(runner, ATOMICS_PER_PAUSE) == 0)
        pause_lane(WEFT_OK);
    const bool is_shared = lies_in(address, runner->shared_space, sizeof runner->shared_space);
    const weft_status status =
        weft_scope_watch_note(&runner->watch, is_shared ? NULL : address, access, where);
    if (status != WEFT_OK)
        pause_lane(status);
    return (void *)address;
}

void weft_detail_check_report_index(uint64_t index, uint64_t limit, const char *where) {
    pause_lane(weft_fail(WEFT_ERROR_DEVICE, "%s: index %" PRId64 " is outside a view of %" PRIu64, where,
                         (int64_t)index, limit));
}

void weft_detail_check_report_exit(const char *loop) {
    pause_lane(weft_fail(WEFT_ERROR_DEVICE, "%s: this lane loop was left by break, return or goto", loop));
}

void weft_detail_check_report_nesting(const char *where) {
    if (running)
        pause_lane(weft_fail(WEFT_ERROR_DEVICE, "%s: this lane loop is inside the one at %s", where,
                             running->current->seen.loop));
}

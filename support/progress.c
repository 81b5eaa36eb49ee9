#include "support/progress.h"

#include "support/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { REDRAW_NANOSECONDS = 100000000 };

static void draw(const progress_bar *bar, uint64_t done, uint64_t now) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    double fraction = done < bar->total ? (double)done / (double)bar->total : 1;
    char remaining[32] = "";
    if (done > 0 && done < bar->total)
        snprintf(remaining, sizeof remaining, ", %.0f s left",
                 (double)(now - bar->started) * 1e-9 * (1 - fraction) / fraction);
    fprintf(stderr, "\r%s [%-*.*s] %" PRIu64 "/%" PRIu64 "%s\033[K", bar->label, width,
            (int)(fraction * width), full, done, bar->total, remaining);
}

void progress_start(progress_bar *bar, const char *label, uint64_t total) {
    *bar = (progress_bar){
        .label = label, .total = total, .started = monotonic_nanoseconds(), .visible = isatty(STDERR_FILENO)};
    progress_advance(bar, 0);
}

void progress_advance(progress_bar *bar, uint64_t steps) {
    if (!bar->visible)
        return;
    uint64_t done = atomic_fetch_add(&bar->done, steps) + steps;
    uint64_t last_drawn = atomic_load(&bar->last_drawn);
    uint64_t now = monotonic_nanoseconds();
    if (now - last_drawn >= REDRAW_NANOSECONDS &&
        atomic_compare_exchange_strong(&bar->last_drawn, &last_drawn, now))
        draw(bar, done, now);
}

void progress_clear(progress_bar *bar) {
    if (!bar->visible)
        return;
    fputs("\r\033[K", stderr);
    atomic_store(&bar->last_drawn, 0);
}

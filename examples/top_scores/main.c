/* Many small jobs, one for each block, written with block collectives. */
#include "top_scores.kernel.c"

#include <stdio.h>
#include <weft/weft.h>

enum { CONTESTS = 5 };

static weft_status hold_contests(weft_queue *queue, bool *is_right) {
    contest *contests = NULL;
    WEFT_TRY(WEFT_ALLOCATE(queue, WEFT_MEMORY_PINNED, &contests, CONTESTS));
    for (int number = 0; number < CONTESTS; number++) {
        for (int player = 0; player < PLAYERS; player++) /* each score from 0 to 99 once */
            contests[number].scores[player] = (float)((player * 37 + number) % PLAYERS);
    }

    WEFT_TRY(WEFT_LAUNCH(queue, judge, weft_cover_blocks(CONTESTS), .contests = contests, .count = CONTESTS));
    WEFT_TRY(weft_queue_wait(queue));

    *is_right = true;
    for (const contest *own = contests; own < contests + CONTESTS; own++) {
        printf("mean %.1f, %d above it, won by %d, %d and %d\n", own->mean, own->above_mean_count,
               own->winners[0], own->winners[1], own->winners[2]);
        *is_right &= own->mean == 49.5F && own->above_mean_count == 50 && own->scores[own->winners[2]] == 97;
    }
    return weft_free(queue, contests);
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    bool is_right = false;
    weft_status status = weft_device_open("auto", &device);
    if (status == WEFT_OK)
        status = weft_queue_create(device, NULL, &queue);
    if (status == WEFT_OK)
        status = hold_contests(queue, &is_right);
    if (status != WEFT_OK)
        (void)fprintf(stderr, "%s\n", weft_error_message());
    weft_queue_destroy(queue);
    weft_device_close(device);
    return status == WEFT_OK && is_right ? 0 : 1;
}

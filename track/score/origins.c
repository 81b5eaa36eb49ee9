#include "origins.h"

#include "track/base/array.h"
#include "track/clusters/matching.h"

weft_status track_spacepoint_hits(const track_record *record, const weft_track_result *result,
                                  uint32_t **hits) {
    const uint64_t count = track_table_rows(weft_track_result_table(result, "spacepoints"));
    const weft_table *cell_spacepoints = weft_track_result_table(result, "cell_spacepoints");
    *hits = track_allocate(count, sizeof **hits);
    if (!*hits)
        return WEFT_ERROR_MEMORY;
    if (cell_spacepoints)
        return track_match_by_charge((track_matching){.cells = record->cells,
                                                      .owners = track_table_words(cell_spacepoints),
                                                      .partners = track_table_words(record->cell_hits),
                                                      .partner_hits = record->hits},
                                     *hits, count);
    const uint32_t *hit_spacepoints = track_table_words(weft_track_result_table(result, "hit_spacepoints"));
    const uint64_t hit_count = track_table_rows(record->hits);
    for (uint32_t hit = 0; hit < hit_count; hit++)
        if (hit_spacepoints[hit] != TRACK_NO_ROW)
            (*hits)[hit_spacepoints[hit]] = hit;
    return WEFT_OK;
}

uint32_t track_find_spacepoint(weft_track_spacepoints_const_view spacepoints, uint64_t id) {
    /* The steps do not depend on the outcome of a comparison, so a processor need not guess it. */
    uint32_t low = 0;
    for (uint32_t count = (uint32_t)weft_rows(spacepoints); count > 1; count -= count / 2)
        low += weft_at(spacepoints, id, low + count / 2) <= id ? count / 2 : 0;
    return low;
}

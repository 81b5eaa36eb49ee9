/* The same search with its lists in global memory, for the middles that were set aside. */
#define SEARCH_SPACE WEFT_GLOBAL
#include "search.h"

WEFT_FUNCTION search_lists lists_in(WEFT_GLOBAL int32_t *words, int32_t room) {
    WEFT_GLOBAL float *floats = (WEFT_GLOBAL float *)words;
    const weft_index array = (weft_index)room;
    const search_lists lists = {words,
                                floats + array,
                                floats + 2 * array,
                                floats + 3 * array,
                                words + 4 * array,
                                words + 5 * array,
                                words + 6 * array,
                                words + 7 * array,
                                words + 8 * array,
                                floats + 9 * array,
                                floats + 10 * array,
                                floats + 11 * array,
                                room - PADDING_WRITTEN,
                                room,
                                room};
    return lists;
}

WEFT_KERNEL_WITH(search_crowded, block, arg, SEARCH_LANES, search_shared, shared) {
    /* The host sees the same figure, makes room and runs the event again. */
    if (weft_scalar(arg.crowded, room) > arg.room)
        return;
    WEFT_GLOBAL int32_t *scratch =
        &weft_at(arg.scratch, word, weft_block_index(block) * CROWDED_ARRAYS * (weft_index)arg.room);
    BEGIN_SEARCH(state, block, arg, shared, lists_in(scratch, arg.room));
    WEFT_BLOCKS(block, k, weft_rows(arg.crowded)) {
        search_middle(&state, weft_at(arg.crowded, middle, k));
    }
    empty_outbox(&state);
}

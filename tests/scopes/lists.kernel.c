#include "lists.h"

#include <weft/kernel.h>

typedef struct staged_list {
    int32_t kept[LIST_ROOM];
} staged_list;

WEFT_FUNCTION void make_lists(weft_block block, WEFT_GLOBAL listing *own, WEFT_SHARED staged_list *staged) {
    int32_t kept_size = own->kept_size, flat_size = own->flat_size;
    WEFT_LANES(block, i, LIST_ROOM)
        staged->kept[i] = own->kept[i];
    WEFT_COMPACT(block, i, own->first, own->end, own->lengths[i] > 0, staged->kept, own->capacity, kept_size);
    WEFT_LANES(block, i, LIST_ROOM)
        own->kept[i] = staged->kept[i];
    WEFT_EXPAND(block, i, own->first, own->end, own->starts[i], own->lengths[i], own->owners, own->items,
                own->capacity, flat_size);
    WEFT_ONCE(block) {
        own->kept_size = kept_size;
        own->flat_size = flat_size;
    }
}

WEFT_KERNEL_WITH(list_on_one_warp, block, arg, 32, staged_list, staged) {
    make_lists(block, &arg.listings[weft_block_index(block)], staged);
}

WEFT_KERNEL_WITH(list_on_three_warps, block, arg, 96, staged_list, staged) {
    make_lists(block, &arg.listings[weft_block_index(block)], staged);
}

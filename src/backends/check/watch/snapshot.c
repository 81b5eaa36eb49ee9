#include "snapshot.h"

#include "access.h"
#include "bitmap.h"

enum { PAGE = WEFT_WATCH_PAGE_BYTES };

typedef struct saved_page {
    unsigned char bytes[PAGE];
    uint8_t is_saved[PAGE / 8];
} saved_page;

bool weft_snapshot_save(weft_snapshot *snapshot, const void *address, size_t bytes) {
    saved_page *page = NULL;
    for (const unsigned char *byte = address, *end = byte + bytes; byte < end; byte++) {
        const size_t offset = (uintptr_t)byte % PAGE;
        if (!page || offset == 0)
            page = weft_sparse_find(&snapshot->pages, (uintptr_t)byte / PAGE);
        if (!page)
            page = weft_sparse_add(&snapshot->pages, (uintptr_t)byte / PAGE, sizeof *page);
        if (!page)
            return false;
        if (!weft_bitmap_has(page->is_saved, offset)) {
            page->bytes[offset] = *byte;
            weft_bitmap_set(page->is_saved, offset, 1);
        }
    }
    return true;
}

bool weft_snapshot_has_any(const weft_snapshot *snapshot, const void *address, size_t bytes) {
    for (uintptr_t byte = (uintptr_t)address; byte < (uintptr_t)address + bytes; byte++) {
        const saved_page *page = weft_sparse_find(&snapshot->pages, byte / PAGE);
        if (page && weft_bitmap_has(page->is_saved, byte % PAGE))
            return true;
    }
    return false;
}

void weft_snapshot_restore(weft_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->pages.capacity; i++) {
        const saved_page *page = snapshot->pages.entries[i].record;
        unsigned char *target = (unsigned char *)(uintptr_t)(snapshot->pages.entries[i].key * PAGE);
        for (size_t offset = 0; page && offset < PAGE; offset++) {
            /* A store that faulted has changed nothing, and would fault again here. */
            if (weft_bitmap_has(page->is_saved, offset) && target[offset] != page->bytes[offset])
                target[offset] = page->bytes[offset];
        }
    }
    weft_sparse_clear(&snapshot->pages);
}

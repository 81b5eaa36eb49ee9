/* State that the layers above the core keep with a device, a queue or a graph. */
#ifndef WEFT_CORE_ATTACHMENT_H
#define WEFT_CORE_ATTACHMENT_H

#include <stdatomic.h>
#include <stddef.h>

/* Embedded in its owner's struct. It stays in the list until `detach` is called. */
typedef struct weft_attachment {
    struct weft_attachment *next;
    const void *key;
    /* Called, newest first, once the queue has finished its work or the device has lost its last queue. */
    void (*detach)(struct weft_attachment *attachment);
    /*
     * Optional, for a device: called when its last reference is about to go, while nobody can open it. The
     * attachment retains the device if its users still need it.
     */
    void (*retain_if_in_use)(struct weft_attachment *attachment);
} weft_attachment;

typedef _Atomic(weft_attachment *) weft_attachments;

/* Takes no lock. NULL if there is none. */
static inline weft_attachment *weft_attachment_find(weft_attachments *list, const void *key) {
    weft_attachment *attachment = atomic_load_explicit(list, memory_order_acquire);
    while (attachment && attachment->key != key)
        attachment = attachment->next;
    return attachment;
}

/* Returns `attachment`, or the one with its key that another thread added first. */
weft_attachment *weft_attachment_add(weft_attachments *list, weft_attachment *attachment);

void weft_attachments_detach(weft_attachments *list);

#endif

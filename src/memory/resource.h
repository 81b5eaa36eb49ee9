/** What all resources share: the map, the statistics, the cap and the wait for queues. */
#ifndef WEFT_MEMORY_RESOURCE_H
#define WEFT_MEMORY_RESOURCE_H

#include "memory/block_map.h"
#include "memory/timeline.h"

/** No machine has as much, and sums of a few such sizes and alignments cannot wrap. */
#define WEFT_LARGEST_BLOCK_BITS 47
#define WEFT_LARGEST_BLOCK ((size_t)1 << WEFT_LARGEST_BLOCK_BITS)

typedef struct weft_request {
    size_t bytes, alignment;
    const char *label; /**< or NULL */
    bool is_for_resource;
    weft_queue *queue; /**< whose work may come before the block is ready; NULL if it must be ready now */
} weft_request;

/** Only `obtain` and `give_back` are required. "Locked" means that the resource's lock is held. */
typedef struct weft_resource_type {
    /** Finds `block->capacity` bytes, and sets `block->pointer`. */
    weft_status (*obtain)(weft_resource *resource, const weft_request *request, weft_memory_block *block);
    /** Undoes `obtain`, then or later, and ends with weft_resource_forget. */
    void (*give_back)(weft_resource *resource, weft_memory_block *block);
    /** Whether `give_back` must not come before the block's sync_point has passed. */
    bool defers_frees;
    /** Whether the memory comes straight from the driver. */
    bool is_driver;

    /** How much to obtain for a request. */
    size_t (*capacity_for)(size_t bytes);
    /** Locked. Takes a freed block into a cache, or declines. */
    bool (*keep)(weft_resource *resource, weft_memory_block *block);
    /** Locked. Takes a suitable block out of the cache, or gives NULL. */
    weft_memory_block *(*reuse)(weft_resource *resource, const weft_request *request);
    /** Gives back idle memory until at most `keep_bytes` are cached. */
    void (*trim)(weft_resource *resource, size_t keep_bytes);
    /** Waits until all that is cached is idle. */
    void (*await_cache)(weft_resource *resource);

    /** Hears why a free was refused. */
    void (*refused_free)(weft_resource *resource, const void *pointer);
    /** Comes before the blocks that are still live are taken back. */
    void (*closing)(weft_resource *resource);
    void (*destroy)(weft_resource *resource);
} weft_resource_type;

/** The first member of each type's own struct. */
struct weft_resource {
    const weft_resource_type *type;
    weft_device *device;
    weft_resource *upstream; /**< or NULL */
    weft_memory_kind kind;
    bool is_device_owned, poisons;
    size_t max_footprint;
    atomic_size_t references;
    weft_queue
        *own_queue; /**< optional: for touching device memory, where making a queue each time will not do */

    pthread_mutex_t lock;
    weft_resource_info statistics;
    weft_block_list awaiting; /**< freed, and to be given back once their marks have passed */
    weft_block_list spare_records;
    weft_keepalive *spare_claims;
    weft_block_map blocks;
    char label[WEFT_LABEL_BYTES];
};

typedef struct weft_resource_description {
    const weft_resource_type *type;
    size_t struct_bytes;
    weft_resource *upstream; /**< or else the next two */
    weft_device *device;
    weft_memory_kind kind;
    const char *label;
    bool is_device_owned;
} weft_resource_description;

/** Makes a resource, with the rest of the type's struct zeroed. */
weft_status weft_resource_new(const weft_resource_description *description, weft_resource **resource);
/** Takes it down whoever owns it. Takes NULL. */
void weft_resource_delete(weft_resource *resource);
void weft_resource_reference(weft_resource *resource);
void weft_resource_unreference(weft_resource *resource);

/** Allocates. The request has been checked, and is not empty. */
weft_status weft_resource_take(weft_resource *resource, const weft_request *request,
                               weft_memory_block **block);
/** Locked. Gives a block to the one who made the request. */
void weft_resource_make_live(weft_resource *resource, const weft_request *request, weft_memory_block *block);
/** Frees, if `pointer` is a live block of the resource. */
bool weft_resource_put(weft_resource *resource, weft_sync_point sync_point, const void *pointer);
/** Frees a block that the caller owns. Takes the lock over from the caller, and releases it. */
void weft_resource_put_and_unlock(weft_resource *resource, weft_memory_block *block);
/** Ends one hold on a block. Takes the lock over likewise. */
void weft_resource_drop_hold_and_unlock(weft_resource *resource, weft_memory_block *block);

/** Recycles the record of a block that has been given back. */
void weft_resource_forget(weft_resource *resource, weft_memory_block *block);
/** Gives back what is idle, down to `keep_bytes` of cache. */
void weft_resource_shed(weft_resource *resource, size_t keep_bytes);
/** Waits until every freed block is idle. */
void weft_resource_await(weft_resource *resource);

/** `obtain` and `give_back` for a layer that passes its blocks on as they are. */
weft_status weft_resource_obtain_upstream(weft_resource *resource, const weft_request *request,
                                          weft_memory_block *block);
void weft_resource_give_back_upstream(weft_resource *resource, weft_memory_block *block);

/** Tell tools of a block. Not locked: the caller owns or holds it. */
void weft_resource_tell_allocated(const weft_resource *resource, const weft_memory_block *block);
void weft_resource_tell_freed(const weft_resource *resource, const weft_memory_block *block);

/** Describes the live blocks by label, as far as `size` allows. Says whether there are any. */
bool weft_resource_list_leaks(weft_resource *resource, char *text, size_t size);

weft_status weft_driver_resource_create(weft_device *device, weft_memory_kind kind, weft_resource **resource);
weft_status weft_default_pool_create(weft_resource *driver, weft_resource **pool);

/** Refuses a NULL device or a kind that does not exist, and gives the device its resources if it has none. */
weft_status weft_memory_prepare(weft_device *device, weft_memory_kind kind);

/** Allocates and frees on behalf of a queue, which may be NULL or recording. The arguments have been checked.
 */
weft_status weft_resource_allocate_on(weft_resource *resource, weft_request *request, void **pointer);
/** Gives WEFT_ERROR_ARGUMENT, with no message, if `pointer` is not a live block of the resource. */
weft_status weft_resource_free_on(weft_resource *resource, weft_queue *queue, const void *pointer);

#endif

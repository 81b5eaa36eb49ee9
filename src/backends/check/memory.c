#include "memory.h"

#include "core/error.h"
#include "core/heap.h"
#include "poison.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* Whole pages, followed by one that can never be touched. */
typedef struct weft_check_mapping {
    struct weft_check_mapping *next;
    char *start;
    size_t bytes;
    weft_memory_kind kind;
} mapping;

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

uint64_t weft_check_memory_capacity(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) / 4 * page_bytes();
}

void weft_check_memory_init(weft_check_memory *memory) {
    *memory =
        (weft_check_memory){.lock = PTHREAD_MUTEX_INITIALIZER, .free_bytes = weft_check_memory_capacity()};
}

void weft_check_memory_release(weft_check_memory *memory) {
    while (memory->mappings)
        weft_check_memory_free(memory, memory->mappings->start);
    pthread_mutex_destroy(&memory->lock);
}

static void protect(const mapping *block, bool is_open) {
    if (block->kind == WEFT_MEMORY_DEVICE)
        mprotect(block->start, block->bytes, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static bool map_poisoned(mapping *block) {
    block->start = mmap(NULL, block->bytes + page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block->start == MAP_FAILED)
        return false;
    if (mprotect(block->start, block->bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(block->start, block->bytes + page_bytes());
        return false;
    }
    weft_poison(block->start, block->bytes);
    return true;
}

static weft_status add_mapping(weft_check_memory *memory, weft_memory_kind kind, size_t bytes,
                               void **pointer) {
    if (bytes > memory->free_bytes)
        return weft_fail(WEFT_ERROR_MEMORY,
                         "the check device is out of memory: %zu bytes were asked for and %" PRIu64
                         " are free",
                         bytes, memory->free_bytes);
    mapping *block = weft_heap_allocate(sizeof *block);
    if (!block)
        return WEFT_ERROR_MEMORY;
    *block = (mapping){.next = memory->mappings,
                       .bytes = (bytes + page_bytes() - 1) / page_bytes() * page_bytes(),
                       .kind = kind};
    if (!map_poisoned(block)) {
        weft_heap_free(block);
        return weft_fail(WEFT_ERROR_MEMORY, "out of memory: the system refused the check device %zu bytes",
                         bytes);
    }
    protect(block, memory->is_open);
    memory->mappings = block;
    memory->free_bytes -= block->bytes;
    *pointer = block->start;
    return WEFT_OK;
}

weft_status weft_check_memory_allocate(weft_check_memory *memory, weft_memory_kind kind, size_t bytes,
                                       void **pointer) {
    pthread_mutex_lock(&memory->lock);
    const weft_status status = add_mapping(memory, kind, bytes, pointer);
    pthread_mutex_unlock(&memory->lock);
    return status;
}

/* The link to the mapping that holds `pointer`, or the list's last, which is NULL. */
static mapping **find(weft_check_memory *memory, const void *pointer) {
    mapping **link = &memory->mappings;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->start > (*link)->bytes)
        link = &(*link)->next;
    return link;
}

void weft_check_memory_free(weft_check_memory *memory, void *pointer) {
    pthread_mutex_lock(&memory->lock);
    mapping **link = find(memory, pointer);
    mapping *block = *link;
    if (block) {
        *link = block->next;
        memory->free_bytes += block->bytes;
        munmap(block->start, block->bytes + page_bytes());
        weft_heap_free(block);
    }
    pthread_mutex_unlock(&memory->lock);
}

weft_memory_kind weft_check_memory_locate(weft_check_memory *memory, const void *pointer) {
    pthread_mutex_lock(&memory->lock);
    const mapping *block = *find(memory, pointer);
    const weft_memory_kind kind = block ? block->kind : WEFT_MEMORY_HOST;
    pthread_mutex_unlock(&memory->lock);
    return kind;
}

void weft_check_memory_set_open(weft_check_memory *memory, bool is_open) {
    pthread_mutex_lock(&memory->lock);
    if (memory->is_open != is_open) {
        for (const mapping *block = memory->mappings; block; block = block->next)
            protect(block, is_open);
    }
    memory->is_open = is_open;
    pthread_mutex_unlock(&memory->lock);
}

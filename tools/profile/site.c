#include "site.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_COUNT = 2048 };

static _Atomic(site *) buckets[BUCKET_COUNT];
static site *sites[MAX_SITES], *overflow[SITE_KIND_COUNT];
static _Atomic uint32_t count;
static uint32_t count_of_kind[SITE_KIND_COUNT];
static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = hash * 33 + (unsigned char)*text;
    return hash;
}

static site *look_up(const site *key) {
    site *each = atomic_load_explicit(&buckets[key->hash % BUCKET_COUNT], memory_order_acquire);
    while (each && (each->hash != key->hash || each->kind != key->kind || each->parent != key->parent ||
                    strcmp(each->name, key->name) != 0 || strcmp(each->device, key->device) != 0))
        each = each->next_in_bucket;
    return each;
}

static site *create(const site *key) {
    size_t name_bytes = strlen(key->name) + 1, device_bytes = strlen(key->device) + 1;
    void *memory = NULL;
    if (posix_memalign(&memory, _Alignof(site), sizeof(site) + name_bytes + device_bytes) != 0)
        return NULL;
    site *made = memory;
    char *text = (char *)(made + 1);
    *made = (site){.parent = key->parent,
                   .hash = key->hash,
                   .kind = key->kind,
                   .index = count,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    made->name = memcpy(text, key->name, name_bytes);
    made->device = memcpy(text + name_bytes, key->device, device_bytes);
    sites[made->index] = made;
    count++;
    return made;
}

static site *add(const site *key) {
    if (count_of_kind[key->kind] == MAX_SITES_OF_A_KIND) {
        if (!overflow[key->kind])
            overflow[key->kind] =
                create(&(site){.kind = key->kind, .device = "", .name = "(all further names)"});
        return overflow[key->kind];
    }
    site *made = create(key);
    if (made) {
        count_of_kind[key->kind]++;
        made->next_in_bucket = buckets[key->hash % BUCKET_COUNT];
        atomic_store_explicit(&buckets[key->hash % BUCKET_COUNT], made, memory_order_release);
    }
    return made;
}

site *site_find(site_kind kind, site *parent, const char *device, const char *name) {
    site key; /* only these fields are read, and zeroing the rest would cost as much as the search */
    key.kind = kind;
    key.parent = parent;
    key.device = device;
    key.name = name ? name : "";
    key.hash = hash_text((parent ? parent->index + 1 : 0) * SITE_KIND_COUNT + kind, key.name);
    site *found = look_up(&key);
    if (found)
        return found;
    const sigset_t previous = signals_hold();
    lock_take(&creation_lock);
    found = look_up(&key);
    found = found ? found : add(&key);
    lock_release(&creation_lock);
    signals_restore(&previous);
    return found;
}

uint32_t site_count(void) {
    return count;
}

site *site_at(uint32_t index) {
    return sites[index];
}

void sites_forget(void) {
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        atomic_init(&buckets[i], NULL);
    memset((void *)overflow, 0, sizeof overflow);
    memset(count_of_kind, 0, sizeof count_of_kind);
    count = 0;
    pthread_mutex_init(&creation_lock, NULL);
}

void site_note(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    site *note = site_find(SITE_NOTE, NULL, "", text);
    if (!note)
        return;
    lock_take(&note->lock);
    note->totals.count++;
    lock_release(&note->lock);
}

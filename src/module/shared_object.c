#include "module/shared_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Kernels for `check` call this library, which Python, for one, loads without making its names global. */
static void publish_own_names(void) {
    static const char marker;
    Dl_info info;
    struct link_map *map = NULL;
    void *library = dladdr1(&marker, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0]
                        ? dlopen(map->l_name, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL)
                        : NULL;
    if (library)
        dlclose(library);
}

/*
 * dlopen hands back a loaded object if the name is the same, whatever file now has that name. So each load
 * spells its path in a new way, with "./" and "/" for the bits of a counter after the folder.
 */
static weft_status open_afresh(const char *path, const char *name, void **handle) {
    static _Atomic uint64_t load_count;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, publish_own_names);
    const char *file = strrchr(path, '/') + 1;
    weft_buffer spelling = {0};
    weft_buffer_add(&spelling, path, (size_t)(file - path));
    for (uint64_t bits = ++load_count; bits; bits >>= 1)
        weft_buffer_print(&spelling, bits & 1 ? "./" : "/");
    weft_buffer_print(&spelling, "%s", file);
    weft_status status = weft_buffer_status(&spelling);
    if (status == WEFT_OK)
        *handle = dlopen(spelling.bytes, RTLD_NOW | RTLD_LOCAL);
    if (status == WEFT_OK && !*handle) {
        const char *reason = dlerror();
        if (strncmp(reason, spelling.bytes, spelling.length) == 0)
            reason += spelling.length + strspn(reason + spelling.length, ": ");
        status = weft_fail(WEFT_ERROR_SYSTEM, "cannot load %s: %s", name, reason);
    }
    weft_buffer_free(&spelling);
    return status;
}

/* From a file in memory, which works where the cache's folder or /tmp forbids running code. */
weft_status weft_shared_object_load(const weft_buffer *bytes, const char *name, void **handle) {
    const int file = memfd_create("weft-module", MFD_CLOEXEC);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const weft_status status =
        file >= 0 && weft_write_whole(file, bytes->bytes, bytes->length)
            ? open_afresh(path, name, handle)
            : weft_fail(WEFT_ERROR_SYSTEM, "cannot load %s: %s", name, strerror(errno));
    if (file >= 0)
        close(file);
    return status;
}

/* dlopen maps a file without checking its length, and the process dies when it touches what is missing. */
static bool is_whole(const weft_buffer *file) {
    ElfW(Ehdr) header;
    if (file->length < sizeof header || memcmp(file->bytes, ELFMAG, SELFMAG) != 0)
        return false;
    memcpy(&header, file->bytes, sizeof header);
    if (header.e_phoff > file->length ||
        header.e_phnum > (file->length - header.e_phoff) / sizeof(ElfW(Phdr)))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        memcpy(&segment, file->bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_offset > file->length || segment.p_filesz > file->length - segment.p_offset)
            return false;
    }
    return true;
}

weft_status weft_shared_object_open(const char *path, void **handle) {
    char whole_path[PATH_MAX];
    weft_buffer file = {0};
    weft_status status = realpath(path, whole_path) && weft_buffer_read_path(&file, whole_path)
                             ? weft_buffer_status(&file)
                             : weft_fail(WEFT_ERROR_SYSTEM, "cannot read '%s': %s", path, strerror(errno));
    if (status == WEFT_OK && !is_whole(&file))
        status = weft_fail(WEFT_ERROR_ARGUMENT, "'%s' is not a shared object, or is cut short", path);
    weft_buffer_free(&file);
    WEFT_TRY(status);
    return open_afresh(whole_path, path, handle);
}

/* Whether the loader has added the object's address to the entries differs from machine to machine. */
static const void *find_table(const struct link_map *map, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (const void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < map->l_addr ? map->l_addr : 0));
    return NULL;
}

/* Only the hash tables tell. GNU's has a chain for each bucket, and the lowest bit marks a chain's end. */
static uint32_t count_symbols(const struct link_map *map) {
    const uint32_t *classic = find_table(map, DT_HASH), *gnu = find_table(map, DT_GNU_HASH);
    if (classic || !gnu)
        return classic ? classic[1] : 0;
    const uint32_t bucket_count = gnu[0], first_symbol = gnu[1], filter_words = gnu[2];
    const uint32_t *buckets = gnu + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *gnu);
    const uint32_t *chains = buckets + bucket_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_symbol)
        return 0;
    while (!(chains[last - first_symbol] & 1))
        last++;
    return last + 1;
}

static bool ends_with(const char *text, const char *suffix) {
    return strlen(text) > strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

void weft_shared_object_list(void *handle, const char *suffix, size_t bytes, weft_buffer *addresses) {
    struct link_map *map = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) != 0)
        return;
    const ElfW(Sym) *symbols = find_table(map, DT_SYMTAB);
    const char *names = find_table(map, DT_STRTAB);
    const uint32_t count = symbols && names ? count_symbols(map) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const void *address = (const void *)(map->l_addr + symbols[i].st_value);
        if (symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT &&
            symbols[i].st_size >= bytes && ends_with(names + symbols[i].st_name, suffix))
            weft_buffer_add(addresses, (const void *)&address, sizeof address);
    }
}

bool weft_shared_object_holds(void *handle, const void *address) {
    struct link_map *map = NULL, *holder = NULL;
    Dl_info info;
    return dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0 &&
           dladdr1(address, &info, (void **)&holder, RTLD_DL_LINKMAP) && holder == map;
}

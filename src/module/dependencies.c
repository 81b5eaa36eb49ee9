#include "module/dependencies.h"

#include "core/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { DIGEST_DIGITS = 16 };

/* A file that cannot be read has the digest 0. */
static weft_status digest_file(const char *path, char digits[DIGEST_DIGITS + 1]) {
    weft_buffer content = {0};
    const uint64_t digest =
        weft_buffer_read_path(&content, path) ? weft_hash_bytes(0, content.bytes, content.length) : 0;
    (void)snprintf(digits, DIGEST_DIGITS + 1, "%016" PRIx64, digest);
    const weft_status status = weft_buffer_status(&content);
    weft_buffer_free(&content);
    return status;
}

static weft_status add_file(weft_buffer *list, const char *path) {
    char digits[DIGEST_DIGITS + 1];
    WEFT_TRY(digest_file(path, digits));
    weft_buffer_add_word(list, digits, path);
    return WEFT_OK;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* For each include folder that holds `path`, adds the same name in the folders that come before it. */
static weft_status add_earlier_places(const weft_buffer *folders, weft_buffer *list, const char *path) {
    for (const char *holder = NULL; (holder = weft_buffer_next_word(folders, holder));) {
        if (!starts_with(path, holder))
            continue;
        for (const char *earlier = NULL; (earlier = weft_buffer_next_word(folders, earlier)) != holder;) {
            char place[2 * PATH_MAX];
            (void)snprintf(place, sizeof place, "%s%s", earlier, path + strlen(holder));
            WEFT_TRY(add_file(list, place));
        }
    }
    return WEFT_OK;
}

static bool is_gap(const char *rule) {
    return rule[0] == ' ' || rule[0] == '\n' || (rule[0] == '\\' && rule[1] == '\n');
}

/* Undoes make's quoting of one name, and returns what follows it. The name is empty at the end of the rule.
 */
static const char *read_name(const char *rule, char name[PATH_MAX]) {
    while (is_gap(rule))
        rule++;
    size_t length = 0;
    for (; *rule && !is_gap(rule) && length + 1 < PATH_MAX; rule++) {
        rule +=
            (rule[0] == '\\' && rule[1] && strchr(" \t#:", rule[1])) || (rule[0] == '$' && rule[1] == '$');
        name[length++] = *rule;
    }
    name[length] = 0;
    return rule;
}

static bool is_before(struct timespec left, struct timespec right) {
    return left.tv_sec < right.tv_sec || (left.tv_sec == right.tv_sec && left.tv_nsec < right.tv_nsec);
}

/* A time in the future says only that a file server's clock differs. */
static bool has_changed_since(const struct stat *about, struct timespec started) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return is_before(started, about->st_ctim) && is_before(about->st_ctim, now);
}

weft_status weft_dependencies_list(const weft_source *source, const char *rule, const char *work_folder,
                                   struct timespec started, weft_buffer *list, bool *is_reliable) {
    const char *colon = strchr(rule, ':');
    *is_reliable = colon != NULL;
    char path[PATH_MAX];
    for (rule = read_name(colon ? colon + 1 : "", path); path[0]; rule = read_name(rule, path)) {
        if (strstr(path, strrchr(work_folder, '/')))
            continue;
        WEFT_TRY(add_file(list, path));
        WEFT_TRY(add_earlier_places(&source->folders, list, path));
        struct stat about;
        if (stat(path, &about) != 0 || has_changed_since(&about, started))
            *is_reliable = false;
    }
    return weft_buffer_status(list);
}

weft_status weft_dependencies_check(const weft_buffer *list, const char **changed) {
    *changed = NULL;
    for (const char *entry = NULL; !*changed && (entry = weft_buffer_next_word(list, entry));) {
        char digits[DIGEST_DIGITS + 1];
        WEFT_TRY(digest_file(entry + DIGEST_DIGITS, digits));
        if (!starts_with(entry, digits))
            *changed = entry + DIGEST_DIGITS;
    }
    return WEFT_OK;
}

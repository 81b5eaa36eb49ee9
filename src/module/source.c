#include "module/source.h"

#include "module/compiler.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_line_directive(weft_buffer *text, const char *name) {
    weft_buffer_print(text, "#line 1 \"");
    for (const unsigned char *next = (const unsigned char *)name; *next; next++)
        weft_buffer_print(text, iscntrl(*next) || strchr("\"\\?", *next) ? "\\%03o" : "%c", *next);
    weft_buffer_print(text, "\"\n");
}

static void set_text(weft_source *source, const char *text, const char *name) {
    static const char byte_order_mark[] = "\xef\xbb\xbf"; /* a compiler skips it only before the first line */
    weft_buffer_print(&source->name, "%s", name ? name : WEFT_SOURCE_FILE);
    if (name)
        add_line_directive(&source->text, name);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    weft_buffer_print(&source->text, "%s\n\n", text);
}

static weft_status add_folder(weft_source *source, const char *flag, const char *folder) {
    char path[PATH_MAX];
    if (!realpath(folder, path))
        return weft_fail(WEFT_ERROR_ARGUMENT, "cannot use the include folder '%s': %s", folder,
                         strerror(errno));
    weft_buffer_add_word(&source->folders, path, "/");
    WEFT_ADD_WORDS(&source->flags, flag, path);
    return WEFT_OK;
}

static weft_status read_text(weft_source *source, const char *path, const char *name) {
    weft_buffer text = {0};
    weft_status status = weft_buffer_read_path(&text, path)
                             ? weft_buffer_status(&text)
                             : weft_fail(WEFT_ERROR_SYSTEM, "cannot read '%s': %s", path, strerror(errno));
    if (status == WEFT_OK && strlen(weft_buffer_text(&text)) != text.length)
        status = weft_fail(WEFT_ERROR_COMPILE, "'%s' has zero bytes in it: save it as text in UTF-8", path);
    set_text(source, weft_buffer_text(&text), name ? name : path);
    weft_buffer_free(&text);
    WEFT_TRY(status);

    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path + 1) : 0, path);
    return add_folder(source, "-iquote", folder);
}

static bool try_headers(weft_source *source, const char *folder, const char *below) {
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s/weft/kernel.h", folder, below);
    if (access(path, R_OK) != 0)
        return false;
    weft_buffer_print(&source->headers, "%s/%s", folder, below);
    return true;
}

/* Where the library is, found before the program can change its folder: the loader's name may be relative. */
static char own_path[PATH_MAX];

__attribute__((constructor)) static void locate_self(void) {
    Dl_info info;
    struct link_map *map = NULL;
    const bool is_shared_library = dladdr1(own_path, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0];
    if (!realpath(is_shared_library ? map->l_name : "/proc/self/exe", own_path))
        own_path[0] = 0;
}

/* Among the user's folders, or beside the library's, in an installed tree or a build folder. */
static weft_status find_headers(weft_source *source) {
    for (const char *folder = NULL; (folder = weft_buffer_next_word(&source->folders, folder));)
        if (try_headers(source, folder, "."))
            return WEFT_OK;
    char folder[PATH_MAX];
    const char *slash = strrchr(own_path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - own_path) : 0, own_path);
    static const char *const places[] = {WEFT_HEADERS_FROM_LIBRARY, "../include"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (try_headers(source, folder, places[i]))
            return WEFT_OK;
    return weft_fail(
        WEFT_ERROR_UNAVAILABLE,
        "cannot find weft/kernel.h from '%s': install Weft's headers, or add their folder to the "
        "module's include folders",
        folder);
}

static weft_status add_definition(weft_source *source, const char *definition) {
    if (!(isalpha((unsigned char)*definition) || *definition == '_') || strpbrk(definition, "\r\n"))
        return weft_fail(WEFT_ERROR_ARGUMENT, "the definition '%s' is not NAME or NAME=VALUE on one line",
                         definition);
    weft_buffer_add_word(&source->flags, "-D", definition);
    return WEFT_OK;
}

weft_status weft_source_init(weft_source *source, const char *text, const char *path,
                             const weft_module_options *options) {
    weft_module_options given;
    WEFT_TRY(weft_options_read(&given, sizeof given, options));
    if (text)
        set_text(source, text, given.name);
    else
        WEFT_TRY(read_text(source, path, given.name));
    for (const char *const *folder = given.include_folders; folder && *folder; folder++)
        WEFT_TRY(add_folder(source, "-I", *folder));
    WEFT_TRY(weft_buffer_status(&source->folders));
    WEFT_TRY(find_headers(source));
    WEFT_TRY(weft_buffer_status(&source->headers));
    WEFT_TRY(add_folder(source, "-I", source->headers.bytes));
    for (const char *const *definition = given.definitions; definition && *definition; definition++)
        WEFT_TRY(add_definition(source, *definition));
    const char *nvrtc = given.nvrtc ? given.nvrtc : secure_getenv("WEFT_NVRTC");
    weft_buffer_print(&source->nvrtc, "%s", nvrtc ? nvrtc : "");
    source->fast_math = given.fast_math;

    const weft_buffer *filled[] = {&source->name, &source->text, &source->folders, &source->flags,
                                   &source->nvrtc};
    for (size_t i = 0; i < sizeof filled / sizeof(weft_buffer *); i++)
        WEFT_TRY(weft_buffer_status(filled[i]));
    return weft_compiler_find(given.compiler, &source->compiler, &source->compiler_identity);
}

void weft_source_free(weft_source *source) {
    weft_buffer *buffers[] = {&source->name,     &source->text,    &source->folders, &source->flags,
                              &source->compiler, &source->headers, &source->nvrtc};
    for (size_t i = 0; i < sizeof buffers / sizeof(weft_buffer *); i++)
        weft_buffer_free(buffers[i]);
}

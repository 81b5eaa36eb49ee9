/*
 * The text is divided into its declarations at file scope. Types and assertions are always kept. A function
 * or a constant is kept if something that is kept has its name in it. That needs no parser, and errs only by
 * keeping too much, as it does with all the overloads of one name.
 */
#include "backends/opencl/slice.h"

#include "backends/opencl/rewrite.h"
#include "core/heap.h"
#include "recipe/token.h"

#include <stdlib.h>
#include <string.h>

typedef struct declaration {
    const char *start, *end;
    weft_token name; /* empty for one that is always kept */
    bool is_function, is_kept;
    struct declaration *next_to_read; /* among those that are kept, and whose names have not been followed */
} declaration;

typedef struct outline {
    declaration *declarations; /* in the order of the text */
    declaration **by_name;
    size_t count;
    declaration *to_read;
    bool has_double;
} outline;

static bool is_directive(weft_token token) {
    return *token.start == '#';
}

/* Reads up to a semicolon, or to the end of a function's body. */
static declaration read_declaration(weft_token token) {
    declaration found = {.start = token.start};
    weft_token last_name = {0}, previous = {"", 0};
    bool is_always_kept = false, has_value = false;
    for (; token.length && *token.start != ';'; previous = token, token = weft_token_after(token)) {
        const char first = *token.start;
        if (first == '(' && !found.name.length && weft_token_may_be_declared(previous)) {
            found.name = previous;
            found.is_function = true;
        } else if (first == '=' && !found.name.length) {
            found.name = last_name;
            has_value = true;
        } else if (weft_token_may_be_declared(token)) {
            last_name = token;
        }
        /* Others may need a type that it defines, or a second name that it declares. */
        is_always_kept = is_always_kept || weft_token_is(token, "typedef") || first == ',' ||
                         (first == '{' && !found.is_function && !has_value);
        token = weft_token_skip_brackets(token);
        if (first == '{' && found.is_function && !is_always_kept)
            break;
    }
    found.end = token.start + token.length;
    if (is_always_kept)
        found.name.length = 0;
    return found;
}

/* Returns their count, and writes them unless `declarations` is NULL. */
static size_t read_declarations(const char *source, declaration *declarations) {
    size_t count = 0;
    for (weft_token token = weft_token_from(source); token.length; count++) {
        const declaration found = is_directive(token)
                                      ? (declaration){.start = token.start, .end = token.start + token.length}
                                      : read_declaration(token);
        if (declarations)
            declarations[count] = found;
        token = weft_token_from(found.end);
    }
    return count;
}

static int compare_names(weft_token left, weft_token right) {
    if (left.length != right.length)
        return left.length < right.length ? -1 : 1;
    return left.length ? memcmp(left.start, right.start, left.length) : 0;
}

static int compare_declarations(const void *left, const void *right) {
    return compare_names((*(declaration *const *)left)->name, (*(declaration *const *)right)->name);
}

static void keep(outline *self, declaration *kept) {
    if (kept->is_kept)
        return;
    kept->is_kept = true;
    kept->next_to_read = self->to_read;
    self->to_read = kept;
}

static void keep_all_named(outline *self, weft_token name) {
    size_t low = 0, high = self->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_names(self->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < self->count && compare_names(self->by_name[low]->name, name) == 0; low++)
        keep(self, self->by_name[low]);
}

static bool is_entry_of(weft_token name, const char *kernel_name) {
    const size_t prefix = strlen("weft_entry_");
    return name.length > prefix && strncmp(name.start, "weft_entry_", prefix) == 0 &&
           (!kernel_name ||
            weft_token_is((weft_token){name.start + prefix, name.length - prefix}, kernel_name));
}

static void keep_what_is_needed(outline *self, const char *kernel_name) {
    for (size_t i = 0; i < self->count; i++) {
        declaration *each = self->by_name[i] = &self->declarations[i];
        if (!each->name.length || is_entry_of(each->name, kernel_name))
            keep(self, each);
    }
    qsort((void *)self->by_name, self->count, sizeof(declaration *), compare_declarations);
    while (self->to_read) {
        const declaration *kept = self->to_read;
        self->to_read = kept->next_to_read;
        for (weft_token token = weft_token_at(kept->start); token.start < kept->end;
             token = weft_token_at(token.start + token.length))
            if (weft_token_is_name(token))
                keep_all_named(self, token);
    }
}

/* Line ends, line markers and conditions stay. A pragma in a function is for a loop that has gone. */
static void drop(weft_opencl_draft *draft, const declaration *dropped) {
    for (const char *line = dropped->start; line < dropped->end;) {
        const char *text = line + strspn(line, " \t"), *end = line + strcspn(line, "\n");
        if (*text != '#' || strncmp(text, "#pragma", strlen("#pragma")) == 0)
            weft_opencl_edit(draft, line, end < dropped->end ? end : dropped->end, "");
        line = end + 1;
    }
}

static bool is_double_constant(weft_token token) {
    if (!weft_token_is_number(token))
        return false;
    const bool is_hexadecimal = token.length > 1 && (token.start[1] | 0x20) == 'x';
    const bool is_floating = strcspn(token.start, is_hexadecimal ? "pP" : ".eE") < token.length;
    return is_floating && (token.start[token.length - 1] | 0x20) != 'f';
}

/*
 * Such a device's compiler would take a constant like 0.1 for a float, and so give other bits in silence.
 * That is harmless only where the constant is cast to float at once, or is the value of a constant at file
 * scope.
 */
static void replace_double(weft_opencl_draft *draft, const declaration *kept) {
    weft_token before[2] = {{"", 0}, {"", 0}};
    for (weft_token token = weft_token_from(kept->start); token.start < kept->end;
         token = weft_token_after(token)) {
        const char *end = token.start + token.length;
        const bool is_cast = weft_token_is(before[0], "float") && weft_token_is(before[1], ")");
        if (weft_token_is(token, "double"))
            weft_opencl_edit(draft, token.start, end, WEFT_OPENCL_DOUBLE_STAND_IN);
        else if (kept->is_function && !is_cast && is_double_constant(token))
            weft_opencl_edit(draft, token.start, end, "(" WEFT_OPENCL_DOUBLE_STAND_IN "){0}");
        before[0] = before[1];
        before[1] = token;
    }
}

static void cut(weft_opencl_draft *draft, const char *source, const void *context) {
    const outline *whole = context;
    if (!whole->has_double)
        weft_opencl_edit(draft, source, source,
                         "typedef struct { ulong bits; } " WEFT_OPENCL_DOUBLE_STAND_IN ";\n#line 1\n");
    for (const declaration *each = whole->declarations; each < whole->declarations + whole->count; each++) {
        if (!each->is_kept)
            drop(draft, each);
        else if (!whole->has_double)
            replace_double(draft, each);
    }
}

char *weft_opencl_slice(const char *source, const char *kernel_name, bool has_double) {
    outline whole = {.count = read_declarations(source, NULL), .has_double = has_double};
    char *slice = NULL;
    whole.declarations = weft_heap_allocate_array(whole.count, sizeof *whole.declarations);
    if (whole.declarations)
        whole.by_name = (declaration **)weft_heap_allocate_array(whole.count, sizeof(declaration *));
    if (whole.by_name) {
        read_declarations(source, whole.declarations);
        keep_what_is_needed(&whole, kernel_name);
        slice = weft_opencl_rewrite(source, cut, &whole);
    }
    weft_heap_free((void *)whole.by_name);
    weft_heap_free(whole.declarations);
    return slice;
}

#include "recipe/opencl_text.h"

#include "recipe/token.h"

#include <string.h>

/*
 * Keywords, types and built-in functions of OpenCL C that are free names in C. Those that Weft's own headers
 * call, such as `min` and `barrier`, cannot be listed. They are renamed after preprocessing, and not by
 * macros, so that names which are pasted together, such as a kernel's, are the same in every target.
 */
static const char taken_names[] =
    " constant generic global half kernel local pipe private read_only read_write write_only"
    " event_t sampler_t queue_t ndrange_t vec_step"
    " all any bitselect clamp cross degrees distance dot fract hadd length mad mix normalize prefetch "
    "radians rotate"
    " select shuffle sign smoothstep step ";

static weft_token next_on_line(weft_token before) {
    const char *end = before.start + before.length;
    return weft_token_at(end + strspn(end, " \t"));
}

static bool is_taken(weft_token word) {
    if (*word.start < 'a' || *word.start > 'z')
        return false;
    for (const char *name = taken_names + 1; *name; name = strchr(name, ' ') + 1)
        if (*name == *word.start && strncmp(name, word.start, word.length) == 0 && name[word.length] == ' ')
            return true;
    return false;
}

static size_t append(char *target, size_t length, const char *text, size_t count) {
    if (target)
        memcpy(target + length, text, count);
    return length + count;
}

/* 1LL becomes 1L, and 1llu becomes 1lu. */
static size_t append_number(char *target, size_t length, weft_token number) {
    for (const char *next = number.start; next < number.start + number.length; next++)
        if ((*next != 'l' && *next != 'L') || next[1] != *next)
            length = append(target, length, next, 1);
    return length;
}

size_t weft_opencl_respell(char *target, const char *text) {
    size_t length = 0;
    for (weft_token word = weft_token_at(text); word.length; word = weft_token_at(word.start + word.length)) {
        const bool is_long = weft_token_is(word, "long");
        if (is_long && weft_token_is(next_on_line(word), "long"))
            continue;
        if (is_long && weft_token_is(next_on_line(word), "double")) {
            word = next_on_line(word);
            length = append(target, length, WEFT_OPENCL_LONG_DOUBLE, strlen(WEFT_OPENCL_LONG_DOUBLE));
        } else if (weft_token_is_number(word)) {
            length = append_number(target, length, word);
        } else {
            length = append(target, length, word.start, word.length);
            if (is_taken(word))
                length = append(target, length, WEFT_OPENCL_NAME_SUFFIX, strlen(WEFT_OPENCL_NAME_SUFFIX));
        }
    }
    append(target, length, "", 1);
    return length;
}

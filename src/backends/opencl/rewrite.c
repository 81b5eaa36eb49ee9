#include "backends/opencl/rewrite.h"

#include "core/heap.h"

#include <string.h>

static void append(weft_opencl_draft *draft, const char *text, size_t length) {
    if (draft->bytes)
        memcpy(draft->bytes + draft->length, text, length);
    draft->length += length;
}

void weft_opencl_edit(weft_opencl_draft *draft, const char *start, const char *end, const char *text) {
    append(draft, draft->rest, (size_t)(start - draft->rest));
    append(draft, text, strlen(text));
    draft->rest = end;
}

static weft_opencl_draft make_draft(char *bytes, const char *source, weft_opencl_editor *editor,
                                    const void *context) {
    weft_opencl_draft draft = {.rest = source};
    draft.bytes = bytes;
    editor(&draft, source, context);
    append(&draft, draft.rest, strlen(draft.rest) + 1);
    return draft;
}

char *weft_opencl_rewrite(const char *source, weft_opencl_editor *editor, const void *context) {
    char *bytes = weft_heap_allocate(make_draft(NULL, source, editor, context).length);
    return bytes ? make_draft(bytes, source, editor, context).bytes : NULL;
}

/* opencl_text FILE [--no-double]: prints a file's OpenCL form as the back end gives it to a device's
 * compiler. */
#include "backends/opencl/quirks.h"
#include "backends/opencl/slice.h"
#include "backends/opencl/source.h"
#include "core/heap.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    char *form = argc > 1 ? read_whole_file(argv[1], NULL) : NULL;
    char *source = form ? weft_opencl_portable_source(form) : NULL;
    char *slice = source ? weft_opencl_slice(source, NULL, argc < 3) : NULL;
    char *text = slice ? weft_opencl_make_arrays_generic(slice) : NULL;
    const bool is_printed = text && fputs(text, stdout) >= 0;
    free(form);
    weft_heap_free(source);
    weft_heap_free(slice);
    weft_heap_free(text);
    return is_printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

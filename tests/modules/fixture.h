/* A small module for the tests. */
#ifndef WEFT_TESTS_MODULES_FIXTURE_H
#define WEFT_TESTS_MODULES_FIXTURE_H

#include "harness/scratch.h"

#include <weft/weft.h>

/* The text of a kernel that stores `expression`, which is on line 3 unless the prologue has line breaks. */
#define STORING(prologue, expression)                                           \
    prologue "#include <weft/kernel.h>\n"                                       \
             "WEFT_DEFINE_KERNEL(store, block, arg, POINTER(int32_t, out)) {\n" \
             "    WEFT_ONCE(block) *arg.out = " expression ";\n"                \
             "}\n"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs the module's first kernel, whose only argument is a pointer to its result. */
static inline weft_status try_to_store(const weft_module *module, int32_t *result) {
    struct {
        uint64_t reserved;
        void *out;
    } arguments = {0};
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_DEVICE, sizeof *result, &arguments.out));
    weft_status status =
        weft_launch(test_queue, weft_module_kernel(module, 0), weft_blocks(1), &arguments, sizeof arguments);
    if (status == WEFT_OK) {
        assert_ok(weft_copy(test_queue, result, arguments.out, sizeof *result));
        status = weft_queue_wait(test_queue);
    }
    assert_ok(weft_free(test_queue, arguments.out));
    return status;
}

static inline int32_t stored_by(const weft_module *module) {
    int32_t result = 0;
    assert_ok(try_to_store(module, &result));
    return result;
}

#endif

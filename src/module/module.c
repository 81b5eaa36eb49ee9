/* Making a module, and looking into it. */
#include "module/module.h"

#include "core/heap.h"
#include "module/shared_object.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { OLDEST_KERNEL_BYTES = offsetof(weft_kernel, argument_type) };

static int compare_kernels(const void *left, const void *right) {
    return strcmp(((const weft_kernel *)left)->name, ((const weft_kernel *)right)->name);
}

static int compare_schemas(const void *left, const void *right) {
    return strcmp((*(const weft_schema *const *)left)->name, (*(const weft_schema *const *)right)->name);
}

/* Any variable may have a name that ends as a kernel's does, but it will not have these pointers. */
static bool is_descriptor(const weft_module *module, const weft_kernel *found) {
    return weft_shared_object_holds(module->descriptors, found->name) &&
           weft_shared_object_holds(module->descriptors, found->cache) && found->lanes &&
           found->lanes % 32 == 0;
}

static weft_status copy_kernels(weft_module *module, const weft_buffer *addresses) {
    WEFT_TRY(weft_buffer_status(addresses));
    const weft_kernel *const *found = (const weft_kernel *const *)addresses->bytes;
    const size_t count = addresses->length / sizeof(weft_kernel *);
    module->kernels = weft_heap_allocate_array(count, sizeof *module->kernels);
    if (!module->kernels)
        return WEFT_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (!is_descriptor(module, found[i]))
            continue;
        WEFT_TRY(weft_kernel_check(found[i]));
        weft_kernel *copy = &module->kernels[module->kernel_count++];
        memcpy(copy, found[i],
               found[i]->version == WEFT_OLDEST_KERNEL_VERSION ? OLDEST_KERNEL_BYTES : sizeof *copy);
        copy->cache = &module->cache;
    }
    qsort(module->kernels, module->kernel_count, sizeof *module->kernels, compare_kernels);
    return WEFT_OK;
}

static weft_status list_contents(weft_module *module) {
    weft_buffer addresses = {0};
    weft_shared_object_list(module->descriptors, "_kernel", OLDEST_KERNEL_BYTES, &addresses);
    const weft_status status = copy_kernels(module, &addresses);
    weft_buffer_free(&addresses);
    WEFT_TRY(status);

    /* Each symbol is a pointer to its schema. */
    weft_shared_object_list(module->descriptors, "_weft_schema", sizeof(weft_schema *), &module->schemas);
    WEFT_TRY(weft_buffer_status(&module->schemas));
    const void **schemas = (const void **)module->schemas.bytes;
    const size_t count = module->schemas.length / sizeof *schemas;
    for (size_t i = 0; i < count; i++)
        schemas[i] = *(const void *const *)schemas[i];
    if (count)
        qsort((void *)schemas, count, sizeof *schemas, compare_schemas);
    return WEFT_OK;
}

static weft_status compile_descriptors(weft_module *module, const char *text, const char *path,
                                       const weft_module_options *options) {
    WEFT_TRY(weft_source_init(&module->source, text, path, options));
    weft_build build = {0};
    weft_status status =
        weft_build_make(&module->source, (weft_build_target){.target = WEFT_BUILD_DESCRIPTORS}, "", &build);
    if (status == WEFT_OK)
        status = weft_shared_object_load(&build.product, module->source.name.bytes, &module->descriptors);
    module->compilation_count = build.was_compiled;
    module->dependencies = build.dependencies;
    weft_buffer_free(&build.product);
    WEFT_TRY(status);
    return list_contents(module);
}

static weft_status load_descriptors(weft_module *module, const char *path) {
    weft_buffer_print(&module->source.name, "%s", path);
    WEFT_TRY(weft_buffer_status(&module->source.name));
    WEFT_TRY(weft_shared_object_open(path, &module->descriptors));
    WEFT_TRY(list_contents(module));
    if (module->kernel_count == 0 && module->schemas.length == 0)
        return weft_fail(
            WEFT_ERROR_ARGUMENT,
            "'%s' exports no kernels: link it from objects that weft cc made without -fvisibility=hidden",
            path);
    return WEFT_OK;
}

static weft_module *allocate_module(void) {
    weft_module *module = weft_heap_allocate(sizeof *module);
    if (module) {
        module->owner.find = weft_module_find_program;
        module->cache.slots[WEFT_KERNEL_OWNER_SLOT] = &module->owner;
        pthread_mutex_init(&module->lock, NULL);
    }
    return module;
}

static weft_status hand_over(weft_status status, weft_module *made, weft_module **module) {
    if (status == WEFT_OK)
        *module = made;
    else
        weft_module_destroy(made);
    return status;
}

weft_status weft_module_compile(const char *text, const weft_module_options *options, weft_module **module) {
    WEFT_REQUIRE(module);
    *module = NULL;
    WEFT_REQUIRE(text);
    weft_module *made = allocate_module();
    return hand_over(made ? compile_descriptors(made, text, NULL, options) : WEFT_ERROR_MEMORY, made, module);
}

weft_status weft_module_compile_file(const char *path, const weft_module_options *options,
                                     weft_module **module) {
    WEFT_REQUIRE(module);
    *module = NULL;
    WEFT_REQUIRE(path);
    weft_module *made = allocate_module();
    return hand_over(made ? compile_descriptors(made, NULL, path, options) : WEFT_ERROR_MEMORY, made, module);
}

weft_status weft_module_load(const char *path, weft_module **module) {
    WEFT_REQUIRE(module);
    *module = NULL;
    WEFT_REQUIRE(path);
    weft_module *made = allocate_module();
    return hand_over(made ? load_descriptors(made, path) : WEFT_ERROR_MEMORY, made, module);
}

void weft_module_destroy(weft_module *module) {
    if (!module)
        return;
    weft_module_free_bindings(module);
    if (module->descriptors)
        dlclose(module->descriptors);
    weft_source_free(&module->source);
    weft_buffer_free(&module->dependencies);
    weft_buffer_free(&module->schemas);
    weft_heap_free(module->kernels);
    pthread_mutex_destroy(&module->lock);
    weft_heap_free(module);
}

uint64_t weft_module_compilation_count(const weft_module *module) {
    return module ? module->compilation_count : 0;
}

const weft_kernel *weft_module_kernel(const weft_module *module, size_t index) {
    return module && index < module->kernel_count ? &module->kernels[index] : NULL;
}

const weft_schema *weft_module_schema(const weft_module *module, size_t index) {
    if (!module || index >= module->schemas.length / sizeof(weft_schema *))
        return NULL;
    return ((const weft_schema *const *)module->schemas.bytes)[index];
}

typedef const char *name_getter(const weft_module *module, size_t index);

static const char *kernel_name(const weft_module *module, size_t index) {
    const weft_kernel *kernel = weft_module_kernel(module, index);
    return kernel ? kernel->name : NULL;
}

static const char *schema_name(const weft_module *module, size_t index) {
    const weft_schema *schema = weft_module_schema(module, index);
    return schema ? schema->name : NULL;
}

static weft_status find_name(const weft_module *module, const char *name, const char *noun,
                             name_getter *name_at, size_t *index) {
    for (*index = 0; name_at(module, *index); ++*index)
        if (strcmp(name_at(module, *index), name) == 0)
            return WEFT_OK;
    weft_error_set("%s has no %s '%s'; it has %s", module->source.name.bytes, noun, name,
                   *index ? name_at(module, 0) : "none");
    for (size_t other = 1; other < *index; other++)
        weft_error_set("%s, %s", weft_error_message(), name_at(module, other));
    return WEFT_ERROR_ARGUMENT;
}

weft_status weft_module_find_kernel(const weft_module *module, const char *name, const weft_kernel **kernel) {
    WEFT_REQUIRE(kernel);
    *kernel = NULL;
    WEFT_REQUIRE(module);
    WEFT_REQUIRE(name);
    size_t index = 0;
    WEFT_TRY(find_name(module, name, "kernel", kernel_name, &index));
    *kernel = weft_module_kernel(module, index);
    return WEFT_OK;
}

weft_status weft_module_find_schema(const weft_module *module, const char *name, const weft_schema **schema) {
    WEFT_REQUIRE(schema);
    *schema = NULL;
    WEFT_REQUIRE(module);
    WEFT_REQUIRE(name);
    size_t index = 0;
    WEFT_TRY(find_name(module, name, "table", schema_name, &index));
    *schema = weft_module_schema(module, index);
    return WEFT_OK;
}

#include "kernels.h"
#include "program.h"

/* The layouts that Arrow and DLPack fix, with names only for what is used here. */
struct ArrowSchema {
    uint64_t description[7];
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    uint64_t contents[7];
    void (*release)(struct ArrowArray *);
    void *private_data;
};

struct ArrowDeviceArray {
    struct ArrowArray array;
    uint64_t place[6];
};

struct DLManagedTensor {
    uint64_t tensor[6];
    void *manager;
    void (*deleter)(struct DLManagedTensor *);
};

struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct DLManagedTensorVersioned *);
};

static void expect_arrival_and_clear(weft_table *target) {
    items_row row;
    OK(items_get(target, 0, &row));
    EXPECT(row.number == 42);
    OK(weft_table_clear_now(target));
}

static void through_arrow(weft_table *target, weft_table *source) {
    struct ArrowSchema schema;
    struct ArrowDeviceArray batch;
    OK(weft_arrow_export(queue, source, NULL, &schema, &batch.array));
    EXPECT(batch.array.length == 1);
    OK(weft_arrow_import(queue, target, &schema, &batch.array));
    expect_arrival_and_clear(target);
    batch.array.release(&batch.array);
    schema.release(&schema);

    weft_arrow_options options = {.size = sizeof options, .packs_lists = true};
    OK(weft_arrow_export_device(queue, source, &options, &schema, &batch));
    OK(weft_arrow_import_device(queue, target, &schema, &batch));
    expect_arrival_and_clear(target);
    batch.array.release(&batch.array);
    schema.release(&schema);
}

static void through_dlpack(weft_table *target, weft_table *source) {
    struct DLManagedTensorVersioned *tensor = NULL;
    OK(weft_dlpack_export(queue, source, "number", &tensor));
    EXPECT(tensor->major == 1);
    OK(weft_dlpack_import(queue, target, "number", tensor));
    expect_arrival_and_clear(target);
    tensor->deleter(tensor);

    struct DLManagedTensor *unversioned = NULL;
    OK(weft_dlpack_export_unversioned(queue, source, "number", &unversioned));
    OK(weft_dlpack_import_unversioned(queue, target, "number", unversioned));
    expect_arrival_and_clear(target);
    unversioned->deleter(unversioned);
}

static void run(void) {
    weft_table *source = create_table(&items_schema, WEFT_MEMORY_HOST, 1);
    weft_table *target = create_table(&items_schema, WEFT_MEMORY_HOST, 1);
    OK(items_append(source, &(items_row){.number = 42}));
    through_arrow(target, source);
    through_dlpack(target, source);
    weft_table_destroy(queue, source);
    weft_table_destroy(queue, target);
}

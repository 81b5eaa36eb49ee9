/* What a queue is asked to do, after the core has checked it. */
#ifndef WEFT_CORE_COMMAND_H
#define WEFT_CORE_COMMAND_H

#include <weft/graph.h>

/* GPU drivers take 4 KiB of parameters, and the fault record's address is one of them. */
enum { WEFT_MAX_ARGUMENT_BYTES = 4088 };

/* A kernel made ready for one device. It lives until the device is closed, or its module destroyed. */
typedef struct weft_program {
    const weft_kernel *kernel;
    const weft_kernel *launched_as; /* the same, unless a module has made `kernel` for this device */

    /* For the back end's `prepare` to set. */
    void *state;
    struct weft_loaded_image *loaded_image;
    weft_cpu_entry *entry;
    uint32_t lanes; /* on a GPU; WEFT_TUNE can make them differ from the kernel's, which are a CPU's */
    uint64_t items_per_block;  /* of weft_cover; the kernel's lanes unless changed */
    uint64_t max_cover_blocks; /* the most blocks for weft_cover */
    uint64_t max_item_blocks;  /* the most blocks for weft_cover_blocks */

    /* The core's. */
    struct weft_program *next;
    const char *device_name;
    uintptr_t kernel_number;
    uint32_t view_count;
    struct weft_program_view {
        uint32_t offset, signature;
        const weft_parameter *parameter;
    } views[];
} weft_program;

typedef struct weft_launch_command {
    const weft_program *program;
    weft_cpu_launch shape; /* the extents in blocks, their product, and the device's fault record */
    const void *arguments; /* kernel->argument_bytes of them, borrowed for the call */
    uint64_t tool_id;      /* how tools know this launch; 0 if none is looking */
} weft_launch_command;

typedef struct weft_copy_command {
    void *target;
    const void *source;
    size_t bytes;
} weft_copy_command;

typedef struct weft_fill_command {
    void *target;
    size_t bytes;
    uint8_t byte;
} weft_fill_command;

typedef struct weft_host_command {
    weft_host_function *function;
    void *context;
} weft_host_command;

/* How a back end calls a host function, so that the core can refuse waits made from it. */
void weft_host_command_run(const weft_host_command *command);
bool weft_is_in_host_function(void);
/* Fails in a host function, where a wait could be for that very function, or hold up a driver's thread. */
weft_status weft_check_may_block(void);

/* Only graphs hold these. `signal` is what the event stands for in the coming launch. */
typedef struct weft_event_command {
    weft_event *event;
    struct weft_signal *signal;
} weft_event_command;

typedef enum weft_command_kind {
    WEFT_COMMAND_LAUNCH = 1,
    WEFT_COMMAND_COPY,
    WEFT_COMMAND_FILL,
    WEFT_COMMAND_HOST,
    WEFT_COMMAND_RECORD,
    WEFT_COMMAND_WAIT,
} weft_command_kind;

typedef struct weft_command {
    weft_command_kind kind;
    union {
        weft_launch_command launch;
        weft_copy_command copy;
        weft_fill_command fill;
        weft_host_command host;
        weft_event_command event;
    };
} weft_command;

/* Check a user's arguments, and make the command of them. */
weft_status weft_copy_check(void *target, const void *source, size_t bytes, weft_command *command);
weft_status weft_fill_check(void *target, uint8_t byte, size_t bytes, weft_command *command);

static inline bool weft_command_has_event(const weft_command *command) {
    return command->kind == WEFT_COMMAND_RECORD || command->kind == WEFT_COMMAND_WAIT;
}

/* A launch of no blocks, or a copy or fill of no bytes. A back end meets these only as nodes of a graph. */
static inline bool weft_command_is_empty(const weft_command *command) {
    return (command->kind == WEFT_COMMAND_LAUNCH && command->launch.shape.block_count == 0) ||
           (command->kind == WEFT_COMMAND_COPY && command->copy.bytes == 0) ||
           (command->kind == WEFT_COMMAND_FILL && command->fill.bytes == 0);
}

#endif

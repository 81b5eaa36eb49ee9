/* What the manual's samples take for granted. DECLARES_name is set where a sample declares that itself. */
#include <weft/launch.h>
#include <weft/schema.h>

#ifndef DECLARES_hits
#define SAMPLE_HITS(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint32_t, event)                 \
    COLUMN(float, x)                        \
    COLUMN(float, y)                        \
    COLUMN(float, radius)                   \
    COLUMN(float, phi)                      \
    COLUMN(float, energy)                   \
    COLUMN(float, charge)                   \
    COLUMN(sample_vector, place)            \
    JAGGED(uint32_t, cells)
typedef float sample_vector[3];
WEFT_TABLE(hits, SAMPLE_HITS, WEFT_SOA);
#define SAMPLE_VIEWS(VIEW) VIEW(hits, hits)
#else
#define SAMPLE_VIEWS(VIEW)
#endif

/* One list of arguments serves every kernel that a sample does not declare. */
#define SAMPLE_ARGUMENTS(VALUE, POINTER, VIEW) \
    SAMPLE_VIEWS(VIEW)                         \
    POINTER(float, values)                     \
    POINTER(float, gathered)                   \
    POINTER(float, parts)                      \
    POINTER(float, total)                      \
    POINTER(float, pixels)                     \
    POINTER(float, left)                       \
    POINTER(float, right)                      \
    POINTER(float, x)                          \
    POINTER(uint32_t, indices)                 \
    POINTER(uint32_t, finished)                \
    POINTER(uint32_t, used)                    \
    VALUE(uint64_t, count)                     \
    VALUE(uint64_t, rows)                      \
    VALUE(uint64_t, size)                      \
    VALUE(float, factor)                       \
    VALUE(float, scale)

#ifndef DECLARES_scale
WEFT_DECLARE_KERNEL(scale, SAMPLE_ARGUMENTS);
#endif

#ifdef WEFT_KERNEL_H

typedef struct fragment_shared {
    bool is_last;
} fragment_shared;

WEFT_DECLARE_KERNEL(fragment, SAMPLE_ARGUMENTS);
#define KERNEL_FRAGMENT WEFT_KERNEL_WITH(fragment, block, arg, 64, fragment_shared, shared)
enum { count = 8, first = 0, part = 1 };

#else

#include <stdio.h>
#include <weft/weft.h>

#define HOST_FRAGMENT weft_status fragment(void)

WEFT_DECLARE_KERNEL(brighten, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(combine, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(left, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(merge, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(prepare, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(produce, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(radius, SAMPLE_ARGUMENTS);
WEFT_DECLARE_KERNEL(right, SAMPLE_ARGUMENTS);

WEFT_ARRAY(image, float, 2, WEFT_CONTIGUOUS);
#define SMOOTH(VALUE, POINTER, VIEW) \
    VIEW(image_const, in)            \
    VIEW(image, out)
WEFT_DECLARE_KERNEL(smooth, SMOOTH);

extern weft_device *device;
extern weft_queue *queue, *side, *uploads, *work;
extern weft_event *done, *uploaded, **events;
extern weft_graph *graph;
extern weft_stopwatch *stopwatch;
extern weft_stopwatch_reading reading;
extern weft_resource *limit, *pool;
extern weft_table *table, *other, *orders, *counted, *clusters, *seeds;
extern weft_span target, source, flags;
extern void *on_device, *on_host, *left_on_host, *right_on_host, *buffer, *context;
extern float *values, *left, *right, *x, *pixels, factor;
extern int64_t height, width;
extern uint32_t *cells, *rooms;
extern uint64_t bytes, count, rows, more_rows, row_count, cell_count, *selected;
weft_host_function announce;
weft_table_job launch_stages;
void *next_frame(void);

/* Other libraries, as far as the samples use them. */
extern void *stream, *blas;
int cudaMalloc(void **pointer, size_t size);
int cublasSetStream(void *handle, void *on);
int cublasSscal(void *handle, int length, const float *by, float *vector, int step);
struct ArrowSchema {
    void *contents;
};
struct ArrowArray {
    void *contents;
};

#endif

/*
 * What is compiled into users' programs but is in no exported function's type, and so not in the ABI
 * baseline. The other frozen programs cannot guard it, since they are compiled anew.
 */
#include <stddef.h>
#include <weft/detail/check/hooks.h>
#include <weft/weft.h>

#define STAYS(condition) _Static_assert(condition, "programs built against 0.1 rely on this")

STAYS(WEFT_OK == 0 && WEFT_ERROR_ARGUMENT == 1 && WEFT_ERROR_RANGE == 2 && WEFT_ERROR_MEMORY == 3 &&
      WEFT_ERROR_UNAVAILABLE == 4 && WEFT_ERROR_STATE == 5 && WEFT_ERROR_DEVICE == 6 &&
      WEFT_ERROR_TIMEOUT == 7 && WEFT_ERROR_OVERFLOW == 8 && WEFT_ERROR_SYSTEM == 9);
STAYS(WEFT_LABEL_BYTES == 64);
STAYS(WEFT_MEMORY_DEVICE == 0 && WEFT_MEMORY_PINNED == 1 && WEFT_MEMORY_HOST == 2 &&
      WEFT_MEMORY_MANAGED == 3);
STAYS(WEFT_WAIT_DEFAULT == 0 && WEFT_WAIT_SPIN == 1 && WEFT_WAIT_SLEEP == 2);
STAYS(WEFT_PRIORITY_LOW == -1 && WEFT_PRIORITY_NORMAL == 0 && WEFT_PRIORITY_HIGH == 1);
STAYS(WEFT_SOA == 1 && WEFT_AOS == 2 && WEFT_TILED == 3);
STAYS(WEFT_TILE_ROWS == 16);
STAYS(WEFT_FAULT_TEXT_BYTES == 244);
STAYS(WEFT_PARAMETER_VALUE == 1 && WEFT_PARAMETER_POINTER == 2 && WEFT_PARAMETER_VIEW == 3);
STAYS(WEFT_IMAGE_SERIAL == 1 && WEFT_IMAGE_THREADS == 2 && WEFT_IMAGE_CHECK == 3 && WEFT_IMAGE_CUDA == 4 &&
      WEFT_IMAGE_OPENCL == 5);
STAYS(WEFT_ISA_BASELINE == 0 && WEFT_ISA_AVX2 == 1 && WEFT_ISA_AVX512 == 2);
STAYS(WEFT_DETAIL_PART_ALIGNMENT == 128);
STAYS(WEFT_FIELD_SCALAR == 1 && WEFT_FIELD_COLUMN == 2 && WEFT_FIELD_JAGGED == 3);
STAYS(WEFT_NUMBER_NONE == 0 && WEFT_NUMBER_SIGNED == 1 && WEFT_NUMBER_UNSIGNED == 2 &&
      WEFT_NUMBER_FLOAT == 3 && WEFT_NUMBER_BOOL == 4);
STAYS(WEFT_TYPE_RECORD == 0 && WEFT_TYPE_INT32 == 1 && WEFT_TYPE_UINT32 == 2 && WEFT_TYPE_FLOAT == 3 &&
      WEFT_TYPE_INT64 == 4 && WEFT_TYPE_UINT64 == 5 && WEFT_TYPE_DOUBLE == 6 && WEFT_TYPE_UINT8 == 7);
STAYS(WEFT_REDUCE_SUM == 1 && WEFT_REDUCE_MIN == 2 && WEFT_REDUCE_MAX == 3 && WEFT_REDUCE_ARG_MIN == 4 &&
      WEFT_REDUCE_ARG_MAX == 5);
STAYS(WEFT_LESS == 1 && WEFT_LESS_OR_EQUAL == 2 && WEFT_EQUAL == 3 && WEFT_NOT_EQUAL == 4 &&
      WEFT_GREATER_OR_EQUAL == 5 && WEFT_GREATER == 6);
STAYS(WEFT_GRID_EXACT == 1 && WEFT_GRID_COVER_LANES == 2 && WEFT_GRID_COVER_BLOCKS == 3);
STAYS(WEFT_DEFAULT_ALIGNMENT == 256 && WEFT_POISON_BYTE == 255);
STAYS(WEFT_ACTIVITY_KERNEL == 1 && WEFT_ACTIVITY_COPY == 2 && WEFT_ACTIVITY_FILL == 3 &&
      WEFT_ACTIVITY_GRAPH == 4 && WEFT_ACTIVITY_WAIT == 5);
STAYS(WEFT_CHECK_WRITES == 1 && WEFT_CHECK_ACQUIRES == 2 && WEFT_CHECK_RELEASES == 4 &&
      WEFT_CHECK_REACHES_GRID == 8 && WEFT_CHECK_REACHES_DEVICE == 16);

STAYS(sizeof(weft_view_base) == 24 && offsetof(weft_view_base, header) == 0 &&
      offsetof(weft_view_base, capacity) == 8 && offsetof(weft_view_base, signature) == 16 &&
      offsetof(weft_view_base, memory) == 20 && offsetof(weft_view_base, device) == 22);
STAYS(sizeof(weft_jagged_header) == 32 && offsetof(weft_jagged_header, count) == 0 &&
      offsetof(weft_jagged_header, lost) == 8 && offsetof(weft_jagged_header, roomy_rows) == 16 &&
      offsetof(weft_jagged_header, roomy_values) == 24);
STAYS(sizeof(weft_tool_host) >= 32 && offsetof(weft_tool_host, size) == 0 &&
      offsetof(weft_tool_host, version) == 8 && offsetof(weft_tool_host, fence) == 16 &&
      offsetof(weft_tool_host, explain) == 24);

#define GUARDED(SCALAR, COLUMN, JAGGED) \
    SCALAR(uint32_t, run)               \
    COLUMN(float, x)                    \
    JAGGED(uint16_t, cells)
WEFT_TABLE(guarded, GUARDED, WEFT_TILED);

int main(void) {
    return guarded_schema.signature != 2027109923U;
}

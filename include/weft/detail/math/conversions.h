/* Conversions to integers that saturate. Included once for each precision. */

/* `start` and `end` are 0 or powers of two, and so exact. Only a value between them reaches the cast. */
#define WEFT_DETAIL_DEFINE_CONVERSION(name, type, lowest, highest, start, end)                    \
    WEFT_MATH_RETURNING(type, name)(WEFT_REAL x) {                                                \
        const type inside = (type)WEFT_MATH(choose)((int)(x > (start)) & (int)(x < (end)), x, 0); \
        return inside | (x <= (start) ? (lowest) : 0) | (x >= (end) ? (highest) : 0);             \
    }

WEFT_DETAIL_DEFINE_CONVERSION(to_int32, int32_t, INT32_MIN, INT32_MAX, -0x1p31F, 0x1p31F)
WEFT_DETAIL_DEFINE_CONVERSION(to_uint32, uint32_t, 0U, UINT32_MAX, 0, 0x1p32F)
WEFT_DETAIL_DEFINE_CONVERSION(to_int64, int64_t, INT64_MIN, INT64_MAX, -0x1p63F, 0x1p63F)
WEFT_DETAIL_DEFINE_CONVERSION(to_uint64, uint64_t, 0U, UINT64_MAX, 0, 0x1p64F)

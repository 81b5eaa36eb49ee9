/* Takes the sizes of small matrices from their types, and picks the function for their number type. */
#ifndef WEFT_DETAIL_MATRIX_SIZES_H
#define WEFT_DETAIL_MATRIX_SIZES_H

#define WEFT_DETAIL_HEIGHT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define WEFT_DETAIL_WIDTH(matrix) WEFT_DETAIL_HEIGHT((matrix)[0])
#define WEFT_DETAIL_SHAPE(matrix) WEFT_DETAIL_HEIGHT(matrix), WEFT_DETAIL_WIDTH(matrix)

/* The rows of a packed triangle, or 0 if the array is none. */
#define WEFT_DETAIL_SIDE(packed) WEFT_DETAIL_SIDE_OF(WEFT_DETAIL_HEIGHT(packed))
#define WEFT_DETAIL_SIDE_OF(count) \
    ((count) == 1    ? 1           \
     : (count) == 3  ? 2           \
     : (count) == 6  ? 3           \
     : (count) == 10 ? 4           \
     : (count) == 15 ? 5           \
     : (count) == 21 ? 6           \
                     : 0)

#define WEFT_DETAIL_IS_SMALL(matrix)                                                          \
    (WEFT_DETAIL_HEIGHT(matrix) >= 1 && WEFT_DETAIL_HEIGHT(matrix) <= WEFT_MAX_MATRIX_SIZE && \
     WEFT_DETAIL_WIDTH(matrix) <= WEFT_MAX_MATRIX_SIZE)
#define WEFT_DETAIL_HAS_SHAPE(matrix, rows, columns)                         \
    (WEFT_DETAIL_IS_SMALL(matrix) && WEFT_DETAIL_HEIGHT(matrix) == (rows) && \
     WEFT_DETAIL_WIDTH(matrix) == (columns))
#define WEFT_DETAIL_ARE_PACKED_ALIKE(left, right) \
    (WEFT_DETAIL_SIDE(left) > 0 && WEFT_DETAIL_HEIGHT(left) == WEFT_DETAIL_HEIGHT(right))

/* A C compiler only warns of a pointer to the wrong number type, and the result would be nonsense. */
#define WEFT_DETAIL_SAME_TYPE(left, right) (sizeof(left) == sizeof(right))

/* Calls the function `name` for the type of `element`, if the sizes fit. */
#define WEFT_DETAIL_MATRIX(name, element, sizes_fit, ...)                                            \
    (WEFT_DETAIL_REQUIRE(sizes_fit, "the matrices differ in size or number type, or exceed 6 by 6"), \
     WEFT_DETAIL_PICK_REAL(weft_detail_matrix_##name, element)(__VA_ARGS__))

/* How the right factor of a product is stored. */
enum { WEFT_DETAIL_AS_IT_IS, WEFT_DETAIL_TRANSPOSED, WEFT_DETAIL_PACKED };

enum { WEFT_DETAIL_MOST_ELEMENTS = WEFT_MAX_MATRIX_SIZE * WEFT_MAX_MATRIX_SIZE };

WEFT_FUNCTION int weft_detail_packed(int row, int column) {
    return row >= column ? WEFT_SYMMETRIC(row) + column : WEFT_SYMMETRIC(column) + row;
}

/*
 * Sizes are constants once the functions are inlined, so each loop is unrolled whole and each element becomes
 * a variable of its own. A loop over part of a row runs over all of it and skips the rest, to keep its count
 * a constant too.
 */
#define WEFT_DETAIL_UNROLLED(index, count) \
    WEFT_UNROLL                            \
    for (int index = 0; index < (count); index++)

#define WEFT_DETAIL_FOR_MATRIX(name) \
    WEFT_DETAIL_CALL(WEFT_DETAIL_TYPED, weft_detail_matrix_##name, WEFT_DETAIL_ELEMENT)
#define WEFT_DETAIL_ON_MATRIX(name, ...) \
    WEFT_DETAIL_CALL(WEFT_DETAIL_NAMED, weft_detail_matrix_##name, WEFT_DETAIL_ELEMENT)(__VA_ARGS__)

#define WEFT_DETAIL_ELEMENT float
#include "functions.h"
#undef WEFT_DETAIL_ELEMENT

WEFT_DETAIL_IF_DOUBLE
#define WEFT_DETAIL_ELEMENT double
#include "functions.h" // NOLINT(readability-duplicate-include)
#undef WEFT_DETAIL_ELEMENT
WEFT_DETAIL_END_IF

#endif

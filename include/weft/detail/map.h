/* Applies a macro to each of several arguments. */
#ifndef WEFT_DETAIL_MAP_H
#define WEFT_DETAIL_MAP_H

/*
 * WEFT_DETAIL_MAP_REST(APPLY, context, head, a, b, ...) is APPLY(context, a) APPLY(context, b) and so on, for
 * up to 32 arguments. `head` is passed over: C11 lets no list of variable arguments be empty, so a macro
 * whose list may be counts its last fixed parameter into it.
 */
#define WEFT_DETAIL_MAP_REST(APPLY, context, ...)                               \
    WEFT_DETAIL_JOIN(WEFT_DETAIL_MAP_, WEFT_DETAIL_LENGTH_OF_REST(__VA_ARGS__)) \
    (APPLY, context, __VA_ARGS__, ~)

#define WEFT_DETAIL_HEAD(...) WEFT_DETAIL_HEAD_NOW(__VA_ARGS__, ~)
#define WEFT_DETAIL_HEAD_NOW(head, ...) head

/* Takes the parentheses off a list, and calls a macro with arguments that have yet to expand. */
#define WEFT_DETAIL_UNWRAP(...) __VA_ARGS__
#define WEFT_DETAIL_CALL(MACRO, ...) MACRO(__VA_ARGS__)

#define WEFT_DETAIL_LENGTH_OF_REST(...)                                                                      \
    WEFT_DETAIL_PICK_LENGTH(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, \
                            15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define WEFT_DETAIL_PICK_LENGTH(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, \
                                a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, \
                                a32, found, ...)                                                           \
    found

#define WEFT_DETAIL_MAP_0(F, c, ...)
#define WEFT_DETAIL_MAP_1(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_0(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_2(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_1(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_3(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_2(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_4(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_3(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_5(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_4(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_6(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_5(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_7(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_6(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_8(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_7(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_9(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_8(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_10(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_9(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_11(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_10(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_12(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_11(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_13(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_12(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_14(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_13(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_15(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_14(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_16(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_15(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_17(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_16(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_18(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_17(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_19(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_18(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_20(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_19(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_21(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_20(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_22(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_21(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_23(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_22(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_24(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_23(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_25(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_24(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_26(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_25(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_27(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_26(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_28(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_27(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_29(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_28(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_30(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_29(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_31(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_30(F, c, x, __VA_ARGS__)
#define WEFT_DETAIL_MAP_32(F, c, head, x, ...) F(c, x) WEFT_DETAIL_MAP_31(F, c, x, __VA_ARGS__)

#endif

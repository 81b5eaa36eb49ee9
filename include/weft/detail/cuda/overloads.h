/* The choice of a function by type, through the overloads and templates of C++. */
#ifndef WEFT_DETAIL_CUDA_OVERLOADS_H
#define WEFT_DETAIL_CUDA_OVERLOADS_H

#define WEFT_DETAIL_TYPED(function, type) function
#define WEFT_DETAIL_NAMED(function, type) function
#define WEFT_DETAIL_PICK(function, value) function
#define WEFT_DETAIL_PICK_UNSIGNED WEFT_DETAIL_PICK

/* One of two expressions, which may differ in type, by a constant. */
template <bool wide, typename Wide, typename Narrow>
WEFT_FUNCTION auto weft_detail_choose(Wide if_wide, Narrow if_narrow) {
    if constexpr (wide)
        return if_wide();
    else
        return if_narrow();
}
#define WEFT_DETAIL_CHOOSE(wide, if_wide, if_narrow) \
    (weft_detail_choose<(wide)>([&] { return if_wide; }, [&] { return if_narrow; }))

/* The type of an expression, without its qualifiers. */
template <typename Type> __device__ Type weft_detail_value_of(Type value);
#define WEFT_DETAIL_TYPE_OF_VALUE(value) decltype(weft_detail_value_of(value))

#endif

/* Read-only and 16-byte loads on CUDA. */
#ifndef WEFT_DETAIL_CUDA_LOADS_H
#define WEFT_DETAIL_CUDA_LOADS_H

template <typename Piece, typename Type> WEFT_FUNCTION Type weft_detail_read_pieces(const Type *pointer) {
    Type value;
#pragma unroll
    for (unsigned at = 0; at < sizeof(Type) / sizeof(Piece); at++) {
        const Piece piece = __ldg((const Piece *)pointer + at);
        memcpy((Piece *)&value + at, &piece, sizeof piece);
    }
    return value;
}

/* __ldg takes only numbers and vectors, so a struct is read in the widest pieces that its alignment allows.
 */
template <typename Type> WEFT_FUNCTION Type weft_detail_read_only(const Type *pointer) {
    if constexpr (alignof(Type) >= 16)
        return weft_detail_read_pieces<uint4>(pointer);
    else if constexpr (alignof(Type) == 8)
        return weft_detail_read_pieces<unsigned long long>(pointer);
    else if constexpr (alignof(Type) == 4)
        return weft_detail_read_pieces<unsigned>(pointer);
    else if constexpr (alignof(Type) == 2)
        return weft_detail_read_pieces<unsigned short>(pointer);
    else
        return weft_detail_read_pieces<unsigned char>(pointer);
}

template <typename Type> struct alignas(16) weft_detail_16_bytes { Type elements[16 / sizeof(Type)]; };

template <typename Type> WEFT_FUNCTION void weft_detail_load_16(Type *array, const Type *pointer) {
    const weft_detail_16_bytes<Type> piece = *(const weft_detail_16_bytes<Type> *)pointer;
#pragma unroll
    for (unsigned at = 0; at < 16 / sizeof(Type); at++)
        array[at] = piece.elements[at];
}

template <typename Type> WEFT_FUNCTION void weft_detail_store_16(Type *pointer, const Type *array) {
    weft_detail_16_bytes<Type> piece;
#pragma unroll
    for (unsigned at = 0; at < 16 / sizeof(Type); at++)
        piece.elements[at] = array[at];
    *(weft_detail_16_bytes<Type> *)pointer = piece;
}

#define WEFT_DETAIL_READ_ONLY weft_detail_read_only
#define WEFT_DETAIL_PREFETCH(pointer) ((void)(pointer))
#define WEFT_DETAIL_LOAD_16 weft_detail_load_16
#define WEFT_DETAIL_STORE_16 weft_detail_store_16

#endif

/*
 * What NVRTC lacks of the GNU dialect that nvcc takes. A module has the C compiler preprocess the file, with
 * the headers of standard/ in place of the system's, and hands NVRTC the result as C++20.
 */
#ifndef WEFT_DETAIL_CUDA_NVRTC_H
#define WEFT_DETAIL_CUDA_NVRTC_H

/* decltype gives a reference for an expression that can be assigned to, where __typeof__ does not. */
template <typename Type> struct weft_detail_unreferenced { typedef Type type; };
template <typename Type> struct weft_detail_unreferenced<Type &> { typedef Type type; };
template <typename Type> using weft_detail_type_of = typename weft_detail_unreferenced<Type>::type;

#define __typeof__(...) weft_detail_type_of<decltype(__VA_ARGS__)>
#define __extension__
#define __builtin_huge_valf() __builtin_bit_cast(float, 0x7f800000U)
#define __builtin_huge_val() __builtin_bit_cast(double, 0x7ff0000000000000UL)
#define __builtin_memcpy memcpy

/* clang-format off */
#define WEFT_DETAIL_BEGIN_EXPRESSION ([&] {
#define WEFT_DETAIL_END_EXPRESSION(...) return __VA_ARGS__; }())
/* clang-format on */

/* nvcc includes these without being asked. */
#include <limits.h>
#include <math.h>

#endif

/* Ordinary names in C that OpenCL C takes for itself. Renaming them lets kernels use them. */
#ifndef WEFT_DETAIL_OPENCL_NAMES_H
#define WEFT_DETAIL_OPENCL_NAMES_H

/* Keywords. */
#define constant constant_
#define generic generic_
#define global global_
#define half half_
#define kernel kernel_
#define local local_
#define pipe pipe_
#define private private_
#define read_only read_only_
#define read_write read_write_
#define write_only write_only_

/* Built-in functions that are not in C's library. */
#define all all_
#define any any_
#define clamp clamp_
#define cross cross_
#define degrees degrees_
#define distance distance_
#define dot dot_
#define fract fract_
#define length length_
#define mix mix_
#define normalize normalize_
#define radians radians_
#define rotate rotate_
#define select select_
#define shuffle shuffle_
#define sign sign_
#define step step_

#endif

/*
 * What the back end tells the device's compiler about the device, as macros that are defined for the second
 * pass of preprocessing. With none of them, the text suits a device that has all of OpenCL C 2.0.
 *
 *   WEFT_OPENCL_NVIDIA           the driver is NVIDIA's; the value is the major compute capability
 *   WEFT_OPENCL_CPU              the device is a CPU
 *   WEFT_OPENCL_ONE_ITEM         a block is a single work-item, whose lanes are a loop
 *   WEFT_OPENCL_FLAT_GRID        the grid is an argument, and work-groups are counted along z
 *   WEFT_OPENCL_SUB_GROUPS       the collectives may use sub-groups
 *   WEFT_OPENCL_CORRECT_SQRT     the device's square root of a float needs correcting
 *   WEFT_OPENCL_NO_DOUBLE        there is no arithmetic on doubles
 *   WEFT_OPENCL_NO_HOST_ATOMICS  atomics do not work on pinned memory
 *   WEFT_OPENCL_ATOMIC_BYTES     the size of the widest number that has atomics
 *   WEFT_OPENCL_WIDEST_SCOPE     the widest scope of an atomic
 *   WEFT_OPENCL_ORDERED_SCOPE    the widest scope of a fence, or of an atomic that is not relaxed
 */
#ifndef WEFT_DETAIL_OPENCL_DEVICE_H
#define WEFT_DETAIL_OPENCL_DEVICE_H

/* Starts a directive that is left for the device's compiler. */
#define WEFT_DETAIL_ON_DEVICE #

/* These enclose code that some devices cannot compile. Each must stand on a line of its own. */
#define WEFT_DETAIL_IF_DOUBLE WEFT_DETAIL_ON_DEVICE ifndef WEFT_OPENCL_NO_DOUBLE
#define WEFT_DETAIL_IF_64_BIT_ATOMICS WEFT_DETAIL_ON_DEVICE if WEFT_OPENCL_ATOMIC_BYTES == 8
#define WEFT_DETAIL_END_IF WEFT_DETAIL_ON_DEVICE endif

/* A scope of 4 is WEFT_SYSTEM. */
/* clang-format off */
WEFT_DETAIL_ON_DEVICE ifndef WEFT_OPENCL_ATOMIC_BYTES
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ATOMIC_BYTES 8
WEFT_DETAIL_ON_DEVICE endif
WEFT_DETAIL_ON_DEVICE ifndef WEFT_OPENCL_WIDEST_SCOPE
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_WIDEST_SCOPE 4
WEFT_DETAIL_ON_DEVICE endif
WEFT_DETAIL_ON_DEVICE ifndef WEFT_OPENCL_ORDERED_SCOPE
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_ORDERED_SCOPE 4
WEFT_DETAIL_ON_DEVICE endif

#define WEFT_IF_DOUBLE(with, without) WEFT_OPENCL_IF_DOUBLE(with, without)
WEFT_DETAIL_IF_DOUBLE
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_IF_DOUBLE(weft_with, weft_without) weft_with
WEFT_DETAIL_ON_DEVICE else
WEFT_DETAIL_ON_DEVICE define WEFT_OPENCL_IF_DOUBLE(weft_with, weft_without) weft_without
WEFT_DETAIL_END_IF
/* clang-format on */

#endif

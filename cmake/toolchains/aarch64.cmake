# Cross-compiles for 64-bit Arm Linux, with Debian's gcc-aarch64-linux-gnu and qemu-user:
#
#     cmake -B build-arm --toolchain cmake/toolchains/aarch64.cmake -DCMAKE_FIND_ROOT_PATH=FOLDER
#
# FOLDER holds usr/include and usr/lib with Arm's builds of the packages that scripts/packages.txt lists for
# the build. libweft alone needs none.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

# The build runs the `weft cc` that it has just made for Arm.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

# Programs come from this machine, and headers and libraries only from Arm's folders.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

set(WEFT_NVCC OFF CACHE FILEPATH "NVIDIA's compiler; OFF leaves CUDA out")

#!/bin/sh
# cmake_flags.sh CMAKE SOURCE WEFT: the kernels of a CMake target see the macros that its C code sees.
set -eu
cmake=$1 source=$2 weft=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(flags C)
add_executable(weft::command IMPORTED)
set_target_properties(weft::command PROPERTIES IMPORTED_LOCATION "$weft")
include("$source/cmake/WeftKernels.cmake")
END
cat >>CMakeLists.txt <<'END'
add_library(base INTERFACE)
target_compile_definitions(base INTERFACE LINKED)
add_library(flags STATIC same.c)
target_link_libraries(flags PRIVATE base)
set_source_files_properties(same.kernel.c PROPERTIES COMPILE_DEFINITIONS OF_THE_FILE)
weft_add_kernels(flags same.kernel.c)
target_compile_definitions(flags PRIVATE $<$<COMPILE_LANGUAGE:C>:BY_LANGUAGE> $<$<COMPILE_LANGUAGE:CXX>:WRONG>
                           "TEXT=\"a, b\"")
target_compile_options(flags PRIVATE "SHELL:-D TWO_WORDS" -include "${CMAKE_SOURCE_DIR}/forced one.h" -ffast-math)
set_target_properties(flags PROPERTIES COMPILE_FLAGS -DOLD_PROPERTY)
add_compile_definitions(OF_THE_FOLDER)
string(APPEND CMAKE_C_FLAGS " -D LATE -march=native")
END
echo '#define FORCED 1' >'forced one.h'
cat >same.c <<'END'
enum { SUM = LINKED + BY_LANGUAGE + TWO_WORDS + FORCED + OLD_PROPERTY + OF_THE_FOLDER + LATE + NDEBUG };
_Static_assert(SUM == 8 && sizeof TEXT == 5, "a macro has another value");
#ifdef WRONG
#error "this macro is for C++"
#endif
END
printf '#include "same.c"\n_Static_assert(OF_THE_FILE, "");\n' >same.kernel.c

build() {
    name=$1
    shift
    "$cmake" -B "$name" -DWEFT_NVCC=OFF -DWEFT_KERNEL_TARGETS=serial,baseline "$@"
    "$cmake" --build "$name" --config Release
}
build one -G Ninja -DCMAKE_BUILD_TYPE=Release
build many -G "Ninja Multi-Config"

echo '#error "the forced header was read again"' >'forced one.h'
"$cmake" --build one --target CMakeFiles/flags.kernels/same.kernel.c.o 2>&1 | grep "read again"

# A project outside Weft, with a kernel of its own.
cmake_minimum_required(VERSION 3.22)
project(ramp LANGUAGES C)

if(RAMP_WEFT_URL)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY ${RAMP_WEFT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(weft)
else()
    find_package(weft 0.1 REQUIRED)
endif()

set(RAMP_HOST main.c CACHE STRING "main.c or main.cpp")
if(RAMP_HOST STREQUAL "main.cpp")
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 20)
    set(CMAKE_CXX_EXTENSIONS OFF)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(ramp ${RAMP_HOST})
target_link_libraries(ramp PRIVATE weft::weft)
weft_add_kernels(ramp ramp.kernel.c)

# Here the kernels are a library by themselves.
add_library(ramp_kernels STATIC)
target_link_libraries(ramp_kernels PUBLIC weft::weft_static)
weft_add_kernels(ramp_kernels ramp.kernel.c)
add_executable(ramp_static ${RAMP_HOST})
target_link_libraries(ramp_static PRIVATE ramp_kernels)

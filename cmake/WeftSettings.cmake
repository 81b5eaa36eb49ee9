# How Weft's own code is compiled, and where the results go. None of it reaches a project that uses Weft.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Libraries are found relative to the program, so that a build folder or an installed tree can be moved.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
file(RELATIVE_PATH WEFT_LIBRARIES_FROM_PROGRAMS ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN/${WEFT_LIBRARIES_FROM_PROGRAMS} $ORIGIN)

function(weft_add_c_options)
    list(TRANSFORM ARGN REPLACE "(.+)" "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:\\1>")
    add_compile_options(${ARGN})
endfunction()

add_compile_definitions(_GNU_SOURCE)
# Host code must round as kernels do, for the tests to compare bits.
weft_add_c_options(-Wall -Wextra -Wpedantic -ffp-contract=off)
if(WEFT_WARNINGS_AS_ERRORS)
    weft_add_c_options(-Werror)
endif()
if(WEFT_SANITIZE)
    weft_add_c_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

if(WEFT_USE_CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
    find_program(WEFT_CCACHE ccache)
    if(WEFT_CCACHE)
        # Paths are hashed relative to the checkout, so that checkouts share results.
        set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${WEFT_CCACHE})
        set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
        set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
    endif()
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

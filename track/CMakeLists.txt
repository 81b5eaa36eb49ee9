# libweft-track. Every *.c below this folder is part of it, and every *.kernel.c goes through `weft cc`.

find_package(ZLIB)
if(NOT ZLIB_FOUND)
    message(STATUS "Weft: the tracker is left out, because zlib was not found")
    return()
endif()

# track_add_sources(TARGET [OPTIONS option...]) compiles the tracker into TARGET. OPTIONS go to `weft cc`.
function(track_add_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/track/*.c)
    list(FILTER sources EXCLUDE REGEX "/track/oracle/[^/]*$")
    set(kernels ${sources})
    list(FILTER kernels INCLUDE REGEX "\\.kernel\\.c$")
    list(FILTER sources EXCLUDE REGEX "\\.kernel\\.c$")
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PUBLIC weft weft_support m PRIVATE ZLIB::ZLIB)
    weft_add_kernels(${target} ${kernels} ${ARGN})
endfunction()

# The project's own programs and tests link this archive, in which the private functions can be reached too.
add_library(track_internal STATIC)
track_add_sources(track_internal)

# Plain loops that the tests and the benchmark compare with. They are no part of the library.
add_library(track_oracle STATIC EXCLUDE_FROM_ALL oracle/clusters.c oracle/search.c)
target_link_libraries(track_oracle PUBLIC track_internal)
target_compile_options(track_oracle PRIVATE -O3 -ffp-contract=off -fno-math-errno)

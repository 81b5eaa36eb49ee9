# libweft, shared and static, from one set of objects.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "\\.kernel\\.c$")
list(FILTER sources EXCLUDE REGEX "\\.kernel\\.c$")

add_library(weft_objects OBJECT)

# Sets `result` to whether this build's kernels can run on `device`.
function(weft_has_kernels_for device result)
    string(REPLACE "," ";" built "${WEFT_KERNEL_TARGETS}")
    list(FILTER built EXCLUDE REGEX "^(baseline|avx2|avx512)$")
    if((built AND NOT device IN_LIST built) OR (device STREQUAL "cuda" AND NOT WEFT_NVCC))
        set(${result} FALSE PARENT_SCOPE)
    else()
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()

# A GPU back end needs only its vendor's header. Without it, backend.c alone is built, and says so when asked.
macro(weft_use_backend name header_folder)
    string(TOUPPER WEFT_HAVE_${name} have)
    if(${header_folder})
        set(${have} 1)
        target_include_directories(weft_objects SYSTEM PRIVATE ${${header_folder}})
    else()
        set(${have} 0)
        message(STATUS "Weft: the ${name} back end is left out, because its header was not found (${header_folder})")
        list(FILTER sources EXCLUDE REGEX "/src/backends/${name}/")
        file(GLOB stub ${PROJECT_SOURCE_DIR}/src/backends/${name}/backend.c)
        list(APPEND sources ${stub})
    endif()
    target_compile_definitions(weft_objects PRIVATE ${have}=${${have}})
endmacro()

if(WEFT_NVCC)
    file(REAL_PATH ${WEFT_NVCC} nvcc)
    cmake_path(GET nvcc PARENT_PATH nvcc_folder)
    # Conda's toolkits have their headers only in the second place.
    file(GLOB target_headers ${nvcc_folder}/../targets/*/include)
    find_path(WEFT_CUDA_INCLUDE_DIR cuda.h HINTS ${nvcc_folder}/../include ${target_headers})
else()
    message(STATUS "Weft: CUDA kernels are left out, because there is no nvcc (WEFT_NVCC)")
endif()
find_path(WEFT_OPENCL_INCLUDE_DIR CL/cl.h)
weft_use_backend(cuda WEFT_CUDA_INCLUDE_DIR)
weft_use_backend(opencl WEFT_OPENCL_INCLUDE_DIR)

target_sources(weft_objects PRIVATE ${sources})
target_include_directories(weft_objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(weft_objects PRIVATE -fno-semantic-interposition)
math(EXPR version_number "${PROJECT_VERSION_MAJOR} * 1000000 + ${PROJECT_VERSION_MINOR} * 1000 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(weft_objects PRIVATE WEFT_PROJECT_VERSION=${version_number})
set(embedded NULL)
weft_has_kernels_for(cuda has_cuda_kernels)
if(has_cuda_kernels)
    list(JOIN WEFT_CUDA_ARCHITECTURES "," embedded)
    set(embedded "\"${embedded}\"")
endif()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/backends/cuda/device.c
             PROPERTY COMPILE_DEFINITIONS WEFT_EMBEDDED_ARCHITECTURES=${embedded})
# Modules are compiled against the headers that were installed with the library.
file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/module/source.c
             PROPERTY COMPILE_DEFINITIONS WEFT_HEADERS_FROM_LIBRARY="${headers_from_library}")

_weft_compile_kernels(weft_objects kernel_objects ${kernels})
add_custom_target(weft_kernel_objects DEPENDS ${kernel_objects})

add_library(weft SHARED)
add_library(weft_static STATIC)
foreach(library weft weft_static)
    add_library(weft::${library} ALIAS ${library})
    add_dependencies(${library} weft_kernel_objects)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:weft_objects> ${kernel_objects})
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    # Users' kernels call libm for what is not Weft's own.
    target_link_libraries(${library} PUBLIC m PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME weft)
endforeach()

set_target_properties(weft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# The library's threads and thread-exit destructors outlive a dlclose.
target_link_options(weft PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions
                                 LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)

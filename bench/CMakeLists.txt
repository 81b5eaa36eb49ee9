# weft-bench. Each folder is a group: *.c, *.kernel.c, and the optional baselines *.omp.c and *.cu.

set(WEFT_BENCH_GROUPS "" CACHE STRING "The folders of bench/ to build, separated by commas; empty for all")

file(GLOB harness CONFIGURE_DEPENDS *.c)
add_library(weft_bench_harness OBJECT ${harness})
target_include_directories(weft_bench_harness PUBLIC .)
target_link_libraries(weft_bench_harness PUBLIC weft weft_support)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c */*.cu)
if(WEFT_BENCH_GROUPS)
    string(REPLACE "," "|" chosen "${WEFT_BENCH_GROUPS}")
    string(REPLACE "tools" "tools|track" chosen "${chosen}")
    list(FILTER files INCLUDE REGEX "^(${chosen})/")
endif()

if(NOT TARGET track_oracle)
    list(FILTER files EXCLUDE REGEX "^(track|tools)/")
endif()

# Moves the files that match `pattern` to `result`.
macro(take_files result pattern)
    set(${result} ${files})
    list(FILTER ${result} INCLUDE REGEX "${pattern}")
    list(FILTER files EXCLUDE REGEX "${pattern}")
endmacro()
set(groups ${files})
take_files(program_files "^programs/")
take_files(kernels "\\.kernel\\.c$")
take_files(openmp_sources "\\.omp\\.c$")
take_files(cuda_sources "\\.cu$")

add_executable(weft-bench ${files})
target_link_libraries(weft-bench PRIVATE weft_bench_harness Threads::Threads)
if(files MATCHES "(^|;)track/")
    target_link_libraries(weft-bench PRIVATE track_oracle)
endif()
add_dependencies(weft-bench weft-profile)
set_target_properties(weft-bench PROPERTIES LINKER_LANGUAGE C)
weft_add_kernels(weft-bench ${kernels})
# Baselines get the optimisation that kernels get.
target_compile_options(weft-bench PRIVATE -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math)
if(WEFT_SANITIZE)
    target_compile_definitions(weft-bench PRIVATE BENCH_SANITIZED)
endif()

# TSan cannot see into the OpenMP runtime.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND AND NOT WEFT_SANITIZE MATCHES thread)
    target_sources(weft-bench PRIVATE ${openmp_sources})
    target_link_libraries(weft-bench PRIVATE OpenMP::OpenMP_C)
    target_compile_definitions(weft-bench PRIVATE BENCH_HAVE_OPENMP=1)
else()
    target_compile_definitions(weft-bench PRIVATE BENCH_HAVE_OPENMP=0)
endif()

# Any further arguments are options of nvcc.
function(add_cuda_baseline source)
    string(REPLACE "," ";" architectures "${WEFT_CUDA_ARCHITECTURES}")
    if(NOT architectures)
        set(architectures 90)
    endif()
    list(TRANSFORM architectures REPLACE "^([0-9]+[a-z]?).*" "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]")
    string(MAKE_C_IDENTIFIER "${source}${ARGN}" stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${stem}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${WEFT_NVCC} -O3 -std=c++17 -DNDEBUG ${architectures} -Xcompiler -fPIC ${ARGN}
                -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d
                -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
        DEPENDS ${source}
        DEPFILE ${object}.d
        WORKING_DIRECTORY ${CMAKE_BINARY_DIR}
        COMMENT "Building CUDA baseline ${source}"
        VERBATIM)
    target_sources(weft-bench PRIVATE ${object})
endfunction()

weft_has_kernels_for(cuda has_cuda_kernels)
if(has_cuda_kernels AND WEFT_CUDA_INCLUDE_DIR)
    find_library(WEFT_CUDA_RUNTIME cudart_static HINTS ${WEFT_CUDA_INCLUDE_DIR}/../lib64 ${WEFT_CUDA_INCLUDE_DIR}/../lib)
endif()
if(has_cuda_kernels AND WEFT_CUDA_RUNTIME AND NOT WEFT_SANITIZE)
    set(has_cuda_baselines TRUE)
    foreach(source IN LISTS cuda_sources)
        add_cuda_baseline(${source})
    endforeach()
    target_link_libraries(weft-bench PRIVATE ${WEFT_CUDA_RUNTIME} stdc++ rt ${CMAKE_DL_LIBS})
    target_compile_definitions(weft-bench PRIVATE BENCH_HAVE_CUDA=1)
else()
    target_compile_definitions(weft-bench PRIVATE BENCH_HAVE_CUDA=0)
endif()

if(program_files)
    include(programs/forms.cmake)
endif()

install(TARGETS weft-bench)

list(TRANSFORM groups REPLACE "/.*" "")
list(REMOVE_DUPLICATES groups)
foreach(group IN LISTS groups)
    weft_add_command_test(bench_${group} LABEL bench DEVICES serial threads cuda
                          COMMAND $<TARGET_FILE:weft-bench> ${group} --quick --device {device})
endforeach()

weft_add_test(tool_hooks LABEL tools SOURCES hooks.c KERNELS count.kernel.c LIBRARIES Threads::Threads)
weft_add_test(profile_figures LABEL tools SOURCES figures.c LIBRARIES weft_profile_objects weft_json NO_DEVICE)

# The programs that are profiled, and stand-ins for others' tools. They lie together, where the tests look.
set(subjects)
macro(add_subject target)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tools)
    target_link_libraries(${target} PRIVATE Threads::Threads ${ARGN})
    list(APPEND subjects ${target})
endmacro()

add_executable(weft_subject subjects/weft.c subjects/busy.c)
weft_add_kernels(weft_subject count.kernel.c)
add_subject(weft_subject weft)

# A plug-in with its own copy of the library, and a program that loads and unloads it.
add_library(static_plugin MODULE subjects/plugin.c)
weft_add_kernels(static_plugin count.kernel.c)
add_subject(static_plugin weft_static)
add_executable(plugin_subject subjects/plugin_host.c)
add_subject(plugin_subject ${CMAKE_DL_LIBS})

add_library(kokkos_tool MODULE subjects/kokkos_tool.c)
add_subject(kokkos_tool)

if(WEFT_NVTX_INCLUDE_DIR)
    add_library(nvtx_listener MODULE subjects/nvtx_listener.c)
    target_include_directories(nvtx_listener SYSTEM PRIVATE ${WEFT_NVTX_INCLUDE_DIR})
    add_subject(nvtx_listener)
endif()

# TSan cannot see into the OpenMP runtime.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND AND NOT WEFT_SANITIZE MATCHES thread)
    add_executable(openmp_subject subjects/openmp.c subjects/busy.c)
    add_subject(openmp_subject OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
endif()

# Debian's Kokkos. The compiler is called directly, so that the project need not enable C++.
find_path(WEFT_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos)
find_library(WEFT_KOKKOS_LIBRARY trilinos_kokkoscore)
find_program(WEFT_KOKKOS_COMPILER NAMES g++ c++)
if(WEFT_KOKKOS_INCLUDE_DIR AND WEFT_KOKKOS_LIBRARY AND WEFT_KOKKOS_COMPILER AND NOT WEFT_SANITIZE)
    set(program ${PROJECT_BINARY_DIR}/bin/tests/kokkos_subject)
    add_custom_command(
        OUTPUT ${program}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/bin/tests
        COMMAND ${WEFT_KOKKOS_COMPILER} -std=c++17 -isystem ${WEFT_KOKKOS_INCLUDE_DIR} -o ${program}
                ${CMAKE_CURRENT_SOURCE_DIR}/subjects/kokkos.cpp ${WEFT_KOKKOS_LIBRARY} -ldl
        DEPENDS subjects/kokkos.cpp
        VERBATIM)
    add_custom_target(kokkos_program DEPENDS ${program})
    list(APPEND subjects kokkos_program)
endif()

weft_add_test(profile_threads LABEL tools SOURCES threads.c profiling.c LIBRARIES weft_json m DEVICES serial threads)
weft_add_test(profile_summary LABEL tools SOURCES summary.c profiling.c LIBRARIES weft_json m)
weft_add_test(profile_commands LABEL tools SOURCES commands.c profiling.c LIBRARIES weft_json m NO_DEVICE)
weft_add_test(profile_kokkos LABEL tools SOURCES kokkos.c profiling.c LIBRARIES weft_json m NO_DEVICE)
weft_add_test(profile_processes LABEL tools SOURCES processes.c profiling.c LIBRARIES weft_json m NO_DEVICE)
foreach(test threads summary commands kokkos processes)
    add_dependencies(test_profile_${test} weft_command ${subjects})
    target_compile_definitions(test_profile_${test} PRIVATE WEFT="$<TARGET_FILE:weft_command>"
        PROFILER="$<TARGET_FILE:weft-profile>" SUBJECTS="${PROJECT_BINARY_DIR}/bin/tests/")
endforeach()

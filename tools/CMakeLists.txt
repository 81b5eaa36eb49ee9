# Tools are loaded at run time, also into programs that have no Weft, so they do not link to it.

file(GLOB sources CONFIGURE_DEPENDS profile/*.c)
add_library(weft_profile_objects OBJECT ${sources})
target_include_directories(weft_profile_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft_profile_objects PUBLIC weft_support m ${CMAKE_DL_LIBS})

# Only the headers are needed: PAPI is loaded when counters are asked for, and NVTX is all in its header.
find_path(WEFT_PAPI_INCLUDE_DIR papi.h)
find_path(WEFT_PFM_INCLUDE_DIR perfmon/pfmlib_perf_event.h HINTS ${WEFT_PAPI_INCLUDE_DIR})
if(WEFT_PAPI_INCLUDE_DIR AND WEFT_PFM_INCLUDE_DIR)
    target_include_directories(weft_profile_objects SYSTEM PRIVATE ${WEFT_PAPI_INCLUDE_DIR} ${WEFT_PFM_INCLUDE_DIR})
    target_compile_definitions(weft_profile_objects PUBLIC PROFILE_HAVE_PAPI)
else()
    message(STATUS "Weft: the profiler has only CPU time and page faults, because PAPI or libpfm was not found")
endif()
find_path(WEFT_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${WEFT_CUDA_INCLUDE_DIR})
if(WEFT_NVTX_INCLUDE_DIR)
    target_include_directories(weft_profile_objects SYSTEM PUBLIC ${WEFT_NVTX_INCLUDE_DIR})
    target_compile_definitions(weft_profile_objects PUBLIC PROFILE_HAVE_NVTX)
endif()

add_library(weft-profile MODULE)
target_link_libraries(weft-profile PRIVATE weft_profile_objects)

add_library(weft-kokkos MODULE kokkos/bridge.c)
target_include_directories(weft-kokkos PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-kokkos PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

foreach(tool weft-profile weft-kokkos)
    # Their thread-exit destructors outlive a dlclose.
    target_link_options(${tool} PRIVATE LINKER:-z,nodelete)
    install(TARGETS ${tool} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endforeach()
add_dependencies(weft_command weft-profile weft-kokkos)

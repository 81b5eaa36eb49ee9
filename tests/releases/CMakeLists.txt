# The frozen programs as an earlier release compiled them, linked with today's library.
#
# 0.1/objects-x86_64.tar.xz holds what gcc 12 and the `weft cc` of release 0.1.0 made of tests/frozen/0.1, with -O1 and
# `--targets=serial,threads,check,cuda,opencl,baseline --cuda-architectures=75-virtual`. The PTX is CUDA 12.0's.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
endif()

set(objects ${CMAKE_CURRENT_BINARY_DIR}/0.1)
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/0.1/objects-x86_64.tar.xz DESTINATION ${objects})

set(devices serial threads check cuda opencl)
# ThreadSanitizer cannot see how kernels that were compiled without it order their accesses.
if(WEFT_SANITIZE MATCHES thread)
    set(devices serial)
endif()

foreach(name algorithms exchange language memory queues tables tools)
    set(kernels kernels)
    if(name STREQUAL language)
        set(kernels language)
    endif()
    _weft_add_program(binary_0_1_${name} tests binary_0_1_${name} LIBRARIES weft
                      SOURCES ${objects}/${name}.o ${objects}/${kernels}.kernel.o)
    set_target_properties(binary_0_1_${name} PROPERTIES LINKER_LANGUAGE C)
    weft_add_command_test(binary_0_1_${name} LABEL frozen DEVICES ${devices} COMMAND $<TARGET_FILE:binary_0_1_${name}>)
endforeach()

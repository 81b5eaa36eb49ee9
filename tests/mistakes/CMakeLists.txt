weft_has_kernels_for(check has_check)
if(NOT has_check)
    return()
endif()
weft_add_test(mistakes LABEL programs NO_DEVICE SOURCES mistakes.c KERNELS mistakes.kernel.c
              ENVIRONMENT WEFT=$<TARGET_FILE:weft_command> CC=${CMAKE_C_COMPILER} NVCC=${WEFT_NVCC}
                          WEFT_HEADERS=${PROJECT_SOURCE_DIR}/include)
add_dependencies(test_mistakes weft_command)

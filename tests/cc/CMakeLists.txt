set(nvcc "")
if(WEFT_NVCC)
    set(nvcc ${WEFT_NVCC})
endif()
foreach(name cc cc_flags cc_messages cc_report)
    weft_add_test(${name} LABEL programs NO_DEVICE SOURCES ${name}.c fixture.c
                  ENVIRONMENT WEFT=$<TARGET_FILE:weft_command> NVCC=${nvcc})
    add_dependencies(test_${name} weft_command)
endforeach()

# Two libraries have a kernel `fill`, and the program launches one more that is in the first.
foreach(number 1 2)
    add_library(namesake_${number} SHARED namesake.c)
    set_target_properties(namesake_${number} PROPERTIES C_VISIBILITY_PRESET default)
    target_compile_definitions(namesake_${number} PRIVATE NUMBER=${number})
    target_link_libraries(namesake_${number} PRIVATE weft)
    weft_add_kernels(namesake_${number} namesake.kernel.c)
endforeach()
# Two of its libraries define the same kernel on purpose, which AddressSanitizer would report.
weft_add_test(agreement LABEL programs SOURCES agreement.c other_layout.c KERNELS agreement.kernel.c
              LIBRARIES namesake_1 namesake_2 ${CMAKE_DL_LIBS} ENVIRONMENT ASAN_OPTIONS=detect_odr_violation=0)

weft_add_command_test(cmake_flags LABEL programs NO_DEVICE COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cmake_flags.sh
                      ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} $<TARGET_FILE:weft_command>)

weft_add_test(rounding LABEL programs SOURCES rounding.c KERNELS rounding.kernel.c)
weft_add_kernels(test_rounding fast_math.kernel.c FAST_MATH)
target_compile_definitions(test_rounding PRIVATE "AWKWARD_TEXT=\"a, $b `c`\"")

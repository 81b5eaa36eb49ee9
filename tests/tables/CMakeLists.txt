weft_add_test(tables_host LABEL tables SOURCES host.c fixture.c INTERNAL)
weft_add_test(tables_copy LABEL tables SOURCES copy.c fixture.c)
weft_add_test(tables_conveniences LABEL tables SOURCES conveniences.c fixture.c)
weft_add_test(tables_random LABEL tables SOURCES random.c fixture.c)

# The same kernels in each layout, chosen as a user's build would choose it.
foreach(layout SOA AOS TILED)
    string(TOLOWER tables_kernels_${layout} name)
    weft_add_test(${name} LABEL tables SOURCES kernels.c KERNELS kernels.kernel.c)
    target_compile_definitions(test_${name} PRIVATE WEFT_LAYOUT_items=WEFT_${layout} EXPECTED_LAYOUT=WEFT_${layout})
endforeach()

weft_add_command_test(tables_compiling LABEL tables NO_DEVICE
                      COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/compiling.sh $<TARGET_FILE:weft-cc> ${CMAKE_C_COMPILER}
                              ${PROJECT_SOURCE_DIR}/include)

if(WEFT_SANITIZE)
    set(sanitizer_flag -fsanitize=${WEFT_SANITIZE})
endif()
weft_add_command_test(tables_layouts LABEL tables NO_DEVICE
                      COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/layouts.sh $<TARGET_FILE:weft_command> ${CMAKE_C_COMPILER}
                              ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE_DIR:weft> ${sanitizer_flag})

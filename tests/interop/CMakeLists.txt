weft_add_test(interop_exchange LABEL interop SOURCES exchange.c ../tables/fixture.c INTERNAL)

# Python cannot load a library that was built with sanitizers.
if(NOT WEFT_SANITIZE)
    weft_add_command_test(interop_pyarrow_numpy LABEL interop
                          COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/host_consumers.py $<TARGET_FILE:weft> {device})
    weft_add_command_test(interop_torch_cupy LABEL interop DEVICES cuda
                          COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/gpu_consumers.py $<TARGET_FILE:weft> {device})
endif()

if(NOT TARGET weft_bench_harness)
    return()
endif()
add_executable(mock-bench mock_groups.c)
target_link_libraries(mock-bench PRIVATE weft_bench_harness)
set_target_properties(mock-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests
                      BUILD_RPATH ${PROJECT_BINARY_DIR}/lib)

weft_add_test(bench_harness LABEL bench SOURCES harness.c NO_DEVICE
              ENVIRONMENT MOCK_BENCH=$<TARGET_FILE:mock-bench> WEFT_DEVICE=serial)
add_dependencies(test_bench_harness mock-bench)

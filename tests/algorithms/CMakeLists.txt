add_library(algorithm_test_support STATIC numbers.c)
target_link_libraries(algorithm_test_support PUBLIC weft_test_harness)
target_include_directories(algorithm_test_support PRIVATE ${PROJECT_SOURCE_DIR}/include)

foreach(name reduce scan select histogram sort columns)
    weft_add_test(algorithm_${name} LABEL scopes SOURCES ${name}.c LIBRARIES algorithm_test_support)
endforeach()
weft_add_test(algorithm_errors LABEL scopes SOURCES errors.c LIBRARIES algorithm_test_support INTERNAL)
target_link_options(test_algorithm_errors PRIVATE LINKER:--wrap=weft_allocate)

find_library(WEFT_CMOCKA cmocka REQUIRED)
find_path(WEFT_CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

# With a copy beside libweft, the tests also run where the build folder is taken to a machine without cmocka.
file(COPY ${WEFT_CMOCKA} DESTINATION ${PROJECT_BINARY_DIR}/lib FOLLOW_SYMLINK_CHAIN)
cmake_path(GET WEFT_CMOCKA FILENAME cmocka)

add_library(weft_test_harness STATIC EXCLUDE_FROM_ALL test.c device.c scratch.c)
target_include_directories(weft_test_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include
                                                    ${WEFT_CMOCKA_INCLUDE_DIR})
target_link_libraries(weft_test_harness PUBLIC ${PROJECT_BINARY_DIR}/lib/${cmocka} weft_support Threads::Threads)

_weft_add_program(on-device tests on-device SOURCES on_device.c LIBRARIES weft_test_harness weft)

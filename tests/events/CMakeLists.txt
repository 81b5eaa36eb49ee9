# The kernels and helpers that these tests share, compiled once.
add_library(weft_event_test_helpers STATIC helpers.c)
weft_add_kernels(weft_event_test_helpers events.kernel.c)
target_link_libraries(weft_event_test_helpers PUBLIC weft_test_harness weft_support Threads::Threads)
target_include_directories(weft_event_test_helpers PUBLIC ${PROJECT_SOURCE_DIR}/tests)
string(COMPARE NOTEQUAL "${WEFT_SANITIZE}" "" is_sanitized)
target_compile_definitions(weft_event_test_helpers PUBLIC IS_SANITIZED=${is_sanitized})

foreach(name launches queues events timers graphs graph_updates graph_tables random_programs recycling
             float_environment independence)
    weft_add_test(${name} LABEL events INTERNAL SOURCES ${name}.c LIBRARIES weft_event_test_helpers)
endforeach()
weft_add_test(worker_pool LABEL events INTERNAL DEVICES threads SOURCES worker_pool.c
              LIBRARIES weft_event_test_helpers ENVIRONMENT WEFT_THREADS=4)
weft_add_test(devices LABEL events interop INTERNAL NO_DEVICE SOURCES devices.c LIBRARIES weft_event_test_helpers)

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND AND NOT WEFT_SANITIZE)
    weft_add_test(openmp_binding LABEL events INTERNAL DEVICES threads SOURCES openmp_binding.c
                  LIBRARIES weft_event_test_helpers OpenMP::OpenMP_C ENVIRONMENT OMP_PROC_BIND=true WEFT_THREADS=2)
endif()

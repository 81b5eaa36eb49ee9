if(NOT TARGET track_oracle)
    return()
endif()

add_library(track_fixture STATIC fixture.c)
target_link_libraries(track_fixture PUBLIC track_oracle weft_test_harness)

foreach(part input rules)
    weft_add_test(track_${part} LABEL track SOURCES test_${part}.c LIBRARIES track_fixture ENVIRONMENT WEFT_POISON=1)
endforeach()

# These events are too large to have every access watched on the check device.
foreach(part clusters search)
    weft_add_test(track_${part} LABEL track SOURCES test_${part}.c LIBRARIES track_fixture
                  ENVIRONMENT WEFT_POISON=1 WEFT_CHECK_ACCESSES=0)
endforeach()

weft_add_test(track_memory LABEL tables SOURCES test_memory.c LIBRARIES track_fixture)
if(WEFT_SANITIZE)
    target_compile_definitions(test_track_memory PRIVATE SANITIZED)
endif()

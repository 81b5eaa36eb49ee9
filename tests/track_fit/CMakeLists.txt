# The fit, the vertices, their scoring, and the files that tell of them.
if(NOT TARGET track_test_support)
    return()
endif()

weft_add_test(track_fit LABEL track SOURCES test_fit.c least_squares.c LIBRARIES track_test_support)
weft_add_test(track_vertices LABEL track SOURCES test_vertices.c LIBRARIES track_test_support ENVIRONMENT WEFT_POISON=1)
weft_add_test(track_quality LABEL track NO_DEVICE SOURCES test_quality.c LIBRARIES track_test_support)

foreach(part simulated outputs)
    weft_add_test(track_${part} LABEL track NO_DEVICE SOURCES test_${part}.c LIBRARIES track_test_support weft_json)
    add_dependencies(test_track_${part} weft-track)
endforeach()

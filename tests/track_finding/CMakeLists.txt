# The propagator, and the search for tracks in made-up events.
if(NOT TARGET track_test_support)
    return()
endif()

weft_add_test(track_propagator LABEL track NO_DEVICE SOURCES test_propagator.c LIBRARIES track_test_support)
weft_add_test(track_finding LABEL track SOURCES test_finding.c toy_event.c LIBRARIES track_test_support
              ENVIRONMENT WEFT_POISON=1 WEFT_CHECK_ACCESSES=0)
weft_add_test(track_finding_limits LABEL track DEVICES threads cuda SOURCES test_limits.c toy_event.c
              LIBRARIES track_test_support)
weft_add_test(track_streams LABEL track DEVICES threads cuda SOURCES test_streams.c LIBRARIES track_test_support)
add_dependencies(test_track_streams weft-track)
# One small event that takes every kernel of the chain through the check device's search for races.
weft_add_test(track_finding_races LABEL track DEVICES check SOURCES test_races.c toy_event.c
              LIBRARIES track_test_support)

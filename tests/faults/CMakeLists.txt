function(add_fault_test name)
    weft_add_test(fault_${name} LABEL faults INTERNAL SOURCES ${ARGN} LIBRARIES weft_event_test_helpers)
endfunction()

add_fault_test(sweep sweep.c scenario.c failing_backend.c)
add_fault_test(arguments arguments.c)
add_fault_test(sticky sticky.c)
weft_add_test(fault_fork LABEL faults interop INTERNAL SOURCES fork.c LIBRARIES weft_event_test_helpers)

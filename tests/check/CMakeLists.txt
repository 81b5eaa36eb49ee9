# A fault stays with a device, so these programs open their own for each test.
weft_has_kernels_for(check has_check)
if(NOT has_check)
    return()
endif()

# A sanitizer would end the program at the mistakes that the device is to report.
weft_add_test(check_planted LABEL checker SOURCES planted.c NO_DEVICE ENVIRONMENT WEFT_CHECK_ACCESSES=0)
weft_add_kernels(test_check_planted planted.kernel.c OPTIONS --targets=check -fno-sanitize=all)
weft_add_command_test(check_planted_watched LABEL checker NO_DEVICE
                      COMMAND $<TARGET_FILE:test_check_planted> *_reported)

# The mistakes are compiled for CUDA too, so that `plant` can show them to other tools.
weft_has_kernels_for(cuda has_cuda)
if(has_cuda)
    set(targets --targets=check,cuda)
else()
    set(targets --targets=check)
endif()
add_library(weft_check_cases STATIC cases.c)
target_link_libraries(weft_check_cases PUBLIC weft)
weft_add_kernels(weft_check_cases cases.kernel.c OPTIONS ${targets} -fno-sanitize=all)

weft_add_test(check_accesses LABEL checker SOURCES accesses.c NO_DEVICE LIBRARIES weft_check_cases
              ENVIRONMENT CASES_SOURCE=${CMAKE_CURRENT_SOURCE_DIR}/cases.kernel.c)
_weft_add_program(plant tests plant SOURCES plant.c LIBRARIES weft_check_cases)

set(sanitize "")
if(WEFT_SANITIZE)
    set(sanitize -fsanitize=${WEFT_SANITIZE})
endif()
weft_add_command_test(check_compilers LABEL checker NO_DEVICE
                      COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh $<TARGET_FILE:weft-cc> ${CMAKE_C_COMPILER}
                              $<TARGET_FILE:weft> "${sanitize}")

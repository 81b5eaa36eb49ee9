# Programs written against a release. They use nothing else of this tree, and are never changed.

foreach(name algorithms exchange memory queues tables tools)
    _weft_add_program(frozen_${name} tests frozen_${name} SOURCES 0.1/${name}.c LIBRARIES frozen_kernels)
    weft_add_command_test(frozen_${name} LABEL frozen COMMAND $<TARGET_FILE:frozen_${name}>)
endforeach()
_weft_add_program(frozen_language tests frozen_language SOURCES 0.1/language.c KERNELS 0.1/language.kernel.c
                  LIBRARIES weft)
weft_add_command_test(frozen_language LABEL frozen COMMAND $<TARGET_FILE:frozen_language>)

_weft_add_program(frozen_binary tests frozen_binary SOURCES 0.1/binary.c LIBRARIES weft)
weft_add_command_test(frozen_binary LABEL frozen NO_DEVICE COMMAND $<TARGET_FILE:frozen_binary>)

add_library(frozen_kernels STATIC)
target_link_libraries(frozen_kernels PUBLIC weft)
weft_add_kernels(frozen_kernels 0.1/kernels.kernel.c)

weft_add_command_test(frozen_coverage LABEL frozen NO_DEVICE ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts
                      COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/coverage.py)

# From 0.2 on, a program is NAME.c, with its kernels in NAME.kernel.c if it has any. Those named track* use the tracker.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} 0.2/*.c)
list(FILTER programs EXCLUDE REGEX "\\.kernel\\.c$")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    set(library weft)
    if(name MATCHES "^track")
        set(library weft_track)
    endif()
    if(NOT TARGET ${library})
        continue()
    endif()
    file(GLOB kernels CONFIGURE_DEPENDS 0.2/${name}.kernel.c)
    _weft_add_program(frozen_0_2_${name} tests frozen_0_2_${name} SOURCES ${program} KERNELS ${kernels} LIBRARIES ${library})
    weft_add_command_test(frozen_0_2_${name} LABEL frozen COMMAND $<TARGET_FILE:frozen_0_2_${name}>)
endforeach()

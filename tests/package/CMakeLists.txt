# A sanitized libweft cannot be linked into the plain programs that these tests build.
if(NOT WEFT_INSTALL OR WEFT_SANITIZE)
    return()
endif()

set(work ${CMAKE_CURRENT_BINARY_DIR}/work)
set(environment SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} WORK=${work}
                LIBDIR=${CMAKE_INSTALL_LIBDIR} CC=${CMAKE_C_COMPILER})

# add_step(STEP [NEEDS step] [ON_DEVICES]) runs the function STEP of package.sh.
function(add_step step)
    cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEVICES NEEDS "")
    set(tests package_${step})
    set(where NO_DEVICE)
    if(arg_ON_DEVICES)
        list(TRANSFORM WEFT_TEST_DEVICES PREPEND package_${step}. OUTPUT_VARIABLE tests)
        set(where)
    endif()
    weft_add_command_test(package_${step} LABEL package ${where} ENVIRONMENT ${environment}
                          COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/package.sh ${step})
    set_tests_properties(${tests} PROPERTIES FIXTURES_SETUP ${step} FIXTURES_REQUIRED "${arg_NEEDS}")
endfunction()

add_step(install)
add_step(headers NEEDS install)
add_step(symbols NEEDS install)
add_step(archives)
add_step(find_package NEEDS install)
add_step(cxx_host NEEDS install)
add_step(makefile NEEDS install)
add_step(fetch_content)
add_step(profile NEEDS makefile)
add_step(own_kernel NEEDS makefile ON_DEVICES)
if(TARGET weft-track)
    add_step(track NEEDS install ON_DEVICES)
    add_step(track_library NEEDS install)
endif()

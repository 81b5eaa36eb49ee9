# The component `python` is the wheel: the package, with the C library's bin, lib and include inside it.

if(NOT TARGET weft_track)
    message(FATAL_ERROR "pyweft needs zlib's headers: install zlib1g-dev or zlib-devel")
endif()
set(libraries weft weft_track)
# A wheel has no links, so each library is one file, under its soname.
set_target_properties(${libraries} PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
install(TARGETS pyweft_core LIBRARY DESTINATION . COMPONENT python)
install(TARGETS ${libraries} weft-profile weft-kokkos weft_command weft-track
        LIBRARY DESTINATION lib COMPONENT python NAMELINK_SKIP RUNTIME DESTINATION bin COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/weft DESTINATION include COMPONENT python)
# What -lweft finds, for a program that is built against the wheel.
foreach(library weft weft-track)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/lib${library}.so "INPUT(lib${library}.so.${PROJECT_VERSION_MAJOR})\n")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lib${library}.so DESTINATION lib COMPONENT python)
endforeach()

# A manylinux wheel may expect zlib of the system, but not these two. They go beside ours, with their licences.
function(bundle library package)
    if(NOT library MATCHES "\\.so$")
        return()
    endif()
    file(REAL_PATH ${library} file)
    string(REGEX MATCH "[^/]+\\.so\\.[0-9]+" soname ${file})
    install(PROGRAMS ${file} DESTINATION lib RENAME ${soname} COMPONENT python)
    file(GLOB licences /usr/share/doc/${package}-dev/copyright)
    if(licences)
        file(REAL_PATH ${licences} licence)
        install(FILES ${licence} DESTINATION lib RENAME ${soname}.copyright COMPONENT python)
    endif()
endfunction()
bundle("${WEFT_JANSSON_LIBRARY}" libjansson)
bundle("${WEFT_ISAL_LIBRARY}" libisal)

add_custom_target(pyweft_wheel)
add_dependencies(pyweft_wheel pyweft_core ${libraries} weft_command weft-track)

file(GLOB driver_sources CONFIGURE_DEPENDS cc/*.c)
list(FILTER driver_sources EXCLUDE REGEX "/bootstrap\\.c$")
file(RELATIVE_PATH headers_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(GLOB recipe_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/recipe/*.c)
add_library(weft_driver OBJECT ${driver_sources} ${recipe_sources})
target_include_directories(weft_driver PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(weft_driver PRIVATE WEFT_HEADERS_FROM_PROGRAMS="${headers_from_programs}")
target_link_libraries(weft_driver PUBLIC weft_support)

add_executable(weft-cc cc/bootstrap.c)
target_link_libraries(weft-cc PRIVATE weft_driver)
set_target_properties(weft-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# `weft cc` looks for the headers beside its own folder, in the build tree as in an installed one.
if(NOT EXISTS ${PROJECT_BINARY_DIR}/include)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/apps/weft/cc/")
add_executable(weft_command ${sources})
add_executable(weft::command ALIAS weft_command)
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft EXPORT_NAME command)
target_link_libraries(weft_command PRIVATE weft weft_driver weft_json m)

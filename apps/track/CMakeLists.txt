find_package(ZLIB)
if(NOT ZLIB_FOUND)
    message(STATUS "Weft: weft-track is left out, because zlib was not found")
    return()
endif()

# Files, settings, scoring and the simulation: all that needs no device.
file(GLOB host_sources CONFIGURE_DEPENDS base/*.c csv/*.c event/*.c simulate/*.c)
add_library(track_host STATIC ${host_sources})
target_include_directories(track_host PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(track_host PUBLIC weft weft_support m PRIVATE ZLIB::ZLIB)

add_subdirectory(pipeline)

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c report/*.c)
add_library(track_commands STATIC ${command_sources} ranks/ranks.c)
target_link_libraries(track_commands PUBLIC track_host track_pipeline PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(track_commands PRIVATE WEFT_LIBRARIES_FROM_PROGRAMS="${WEFT_LIBRARIES_FROM_PROGRAMS}")

add_executable(weft-track main.c)
target_link_libraries(weft-track PRIVATE track_commands)
install(TARGETS weft-track)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    add_library(weft-track-mpi MODULE ranks/mpi.c)
    target_link_libraries(weft-track-mpi PRIVATE MPI::MPI_C)
    set_target_properties(weft-track-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(weft-track weft-track-mpi)
    install(TARGETS weft-track-mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
else()
    message(STATUS "Weft: weft-track is built without MPI, which was not found")
endif()

if(NOT TARGET track_internal)
    return()
endif()

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c report/*.c)
add_library(track_commands STATIC ${command_sources} failure.c ranks/ranks.c)
target_link_libraries(track_commands PUBLIC track_internal PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(track_commands PRIVATE WEFT_LIBRARIES_FROM_PROGRAMS="${WEFT_LIBRARIES_FROM_PROGRAMS}")

# The reconstruction is the shared library's. The archive after it adds only the files, the scoring and the simulation.
add_executable(weft-track main.c)
target_link_libraries(weft-track PRIVATE weft_track track_commands)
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

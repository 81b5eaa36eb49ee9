# track_add_pipeline(TARGET [OPTIONS option...]) compiles the pipeline into TARGET. OPTIONS go to `weft cc`.
function(track_add_pipeline target)
    set(sources engine.c input.c result.c selection.c stages.c stream.c workspace.c)
    set(kernels spacepoints sectors search_middles search_crowded parameters)
    list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
    list(TRANSFORM kernels REPLACE .+ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../kernels/\\0.kernel.c)
    target_sources(${target} PRIVATE ${sources})
    weft_add_kernels(${target} ${kernels} ${ARGN})
endfunction()

add_library(track_pipeline STATIC)
target_link_libraries(track_pipeline PUBLIC weft m)
track_add_pipeline(track_pipeline)

# For the tests and the benchmark; weft-track itself does not link it.
add_library(track_oracle STATIC EXCLUDE_FROM_ALL ../oracle/clusters.c ../oracle/search.c)
target_link_libraries(track_oracle PUBLIC track_pipeline weft_support)
target_compile_options(track_oracle PRIVATE -O3 -ffp-contract=off -fno-math-errno)

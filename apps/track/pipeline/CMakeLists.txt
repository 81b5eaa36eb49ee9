add_library(track_pipeline STATIC engine.c input.c result.c selection.c stages.c stream.c workspace.c)
target_link_libraries(track_pipeline PUBLIC weft m)
weft_add_kernels(track_pipeline
    ../kernels/spacepoints.kernel.c ../kernels/sectors.kernel.c ../kernels/search_middles.kernel.c
    ../kernels/search_crowded.kernel.c ../kernels/parameters.kernel.c)

# For the tests and the benchmark; weft-track itself does not link it.
add_library(track_oracle STATIC EXCLUDE_FROM_ALL ../oracle/clusters.c ../oracle/search.c)
target_link_libraries(track_oracle PUBLIC track_pipeline weft_common)
target_compile_options(track_oracle PRIVATE -O3 -ffp-contract=off -fno-math-errno)

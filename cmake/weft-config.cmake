# Read by find_package(weft). Gives weft::weft, weft::weft_static, weft::command, weft::track (if it was built) and weft_add_kernels().

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WeftKernels.cmake)

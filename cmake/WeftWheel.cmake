# How the whole project is compiled when it is for a wheel. python/wheel.cmake says what goes into the wheel.

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h has_glibc)
if(has_glibc)
    add_compile_options(-include${PROJECT_SOURCE_DIR}/python/old_glibc.h)
endif()

# Where there is no CUDA toolkit, it uses the nvcc that pip has put among the build's requirements.
find_program(WEFT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT WEFT_NVCC STREQUAL "WEFT_NVCC-NOTFOUND")
    return()
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(*sys.path, sep=';', end='')"
                OUTPUT_VARIABLE python_path)
find_program(nvcc_of_pip nvcc PATHS ${python_path} PATH_SUFFIXES nvidia/cu13/bin NO_DEFAULT_PATH NO_CACHE)
if(NOT nvcc_of_pip)
    return()
endif()

# The user did not choose this nvcc, so it must not fail the build if it dislikes the host's compiler.
file(WRITE ${PROJECT_BINARY_DIR}/probe.cu "__global__ void probe() {}\n")
execute_process(COMMAND ${nvcc_of_pip} -cubin probe.cu WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                RESULT_VARIABLE has_failed ERROR_VARIABLE reason)
if(has_failed)
    message(WARNING "Weft: CUDA is left out of the wheel, because nvcc does not work here (it needs g++):\n${reason}")
else()
    set(WEFT_NVCC ${nvcc_of_pip} CACHE FILEPATH "" FORCE)
endif()

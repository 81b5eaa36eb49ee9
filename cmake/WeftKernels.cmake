# weft_add_kernels(TARGET FILE... [FAST_MATH] [OPTIONS option...])
#
# Compiles kernel files with `weft cc` and links them into TARGET. They get the target's include directories,
# definitions, and its warning, debugging and sanitizer flags. OPTIONS go to `weft cc` as they are.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

set(WEFT_KERNEL_TARGETS "" CACHE STRING
    "What kernels are compiled for, from serial,threads,check,cuda,opencl and baseline,avx2,avx512; empty for all")
set(WEFT_CUDA_ARCHITECTURES "" CACHE STRING "Compute capabilities to make machine code for, such as 80,90")
set(WEFT_KERNEL_OPTIONS "" CACHE STRING "More options of `weft cc`, for every file")
find_program(WEFT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin
             DOC "NVIDIA's compiler; OFF leaves CUDA out")

# Sets `result` to the options of `weft cc` that are the same for every file.
function(_weft_tool_options result)
    # The build tool runs several of these at once.
    set(options --jobs=4)
    if(CMAKE_C_COMPILER)
        list(APPEND options --cc=${CMAKE_C_COMPILER})
    endif()
    if(WEFT_NVCC)
        list(APPEND options --nvcc=${WEFT_NVCC})
    else()
        list(APPEND options --nvcc=)
    endif()
    if(WEFT_KERNEL_TARGETS)
        list(JOIN WEFT_KERNEL_TARGETS "," targets)
        list(APPEND options --targets=${targets})
    endif()
    if(WEFT_CUDA_ARCHITECTURES)
        list(JOIN WEFT_CUDA_ARCHITECTURES "," architectures)
        list(APPEND options --cuda-architectures=${architectures})
    endif()
    list(TRANSFORM CMAKE_C_COMPILER_LAUNCHER PREPEND --launcher= OUTPUT_VARIABLE launcher)
    set(${result} ${options} ${launcher} ${WEFT_KERNEL_OPTIONS} PARENT_SCOPE)
endfunction()

# Sets `result` to what kernels inherit from `target`. Optimisation and the instruction set are `weft cc`'s business.
function(_weft_inherited_options target result)
    set(inherited "^-([DUIg]|W[a-z][a-z]|f(no-)?(sanitize|omit-frame)|f[a-z]*-prefix-map)")
    string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
    list(FILTER flags INCLUDE REGEX "${inherited}")
    set(includes "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,INCLUDE,.>")
    set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,.>")
    set(visibility "$<TARGET_PROPERTY:${target},C_VISIBILITY_PRESET>")
    set(${result} ${flags}
        "$<$<BOOL:${visibility}>:-fvisibility=${visibility}>"
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
        "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,${inherited}>"
        PARENT_SCOPE)
endfunction()

# Puts kernel files in compile_commands.json, for editors and linters, through a target that is never built.
function(_weft_describe_kernels target files options)
    string(MD5 digest "${files}")
    set(description ${target}_kernels_${digest})
    add_library(${description} OBJECT EXCLUDE_FROM_ALL ${files})
    set_target_properties(${description} PROPERTIES LINKER_LANGUAGE C C_STANDARD 11 C_EXTENSIONS ON)
    target_include_directories(${description} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${description} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>
                               WEFT_TARGET_THREADS WEFT_VARIANT=threads_baseline)
    list(TRANSFORM options REPLACE "^--fast-math$" -DWEFT_FAST_MATH)
    list(FILTER options INCLUDE REGEX "^-[DI].")
    target_compile_options(${description} PRIVATE -fopenmp-simd ${options})
endfunction()

# Adds the rules that compile the files, and sets `result` to the objects.
function(_weft_compile_kernels target result)
    cmake_parse_arguments(PARSE_ARGV 2 arg FAST_MATH "" OPTIONS)
    if(arg_FAST_MATH)
        list(APPEND arg_OPTIONS --fast-math)
    endif()
    if(CMAKE_EXPORT_COMPILE_COMMANDS AND arg_UNPARSED_ARGUMENTS)
        _weft_describe_kernels(${target} "${arg_UNPARSED_ARGUMENTS}" "${arg_OPTIONS}")
    endif()
    _weft_tool_options(tool_options)
    _weft_inherited_options(${target} inherited_options)
    # Built from source, libweft's own kernels need a driver that does not link libweft.
    if(TARGET weft_objects)
        set(driver weft-cc)
        set(command $<TARGET_FILE:weft-cc>)
    else()
        set(driver weft::command)
        set(command $<TARGET_FILE:weft::command> cc)
    endif()

    set(objects)
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${file})
        string(REPLACE "../" "__/" stem ${name})
        set(object ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels/${CMAKE_CFG_INTDIR}/${stem}.o)
        cmake_path(NORMAL_PATH object)
        cmake_path(GET object PARENT_PATH folder)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
            COMMAND ${command} ${tool_options} ${inherited_options} ${arg_OPTIONS} -MF ${object}.d -o ${object} ${file}
            DEPENDS ${file} ${driver}
            DEPFILE ${object}.d
            WORKING_DIRECTORY ${CMAKE_BINARY_DIR}
            COMMENT "Building kernels of ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND objects ${object})
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()

function(weft_add_kernels target)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "OBJECT_LIBRARY|INTERFACE_LIBRARY")
        message(FATAL_ERROR "weft_add_kernels: '${target}' cannot hold compiled kernels; make it a STATIC library")
    endif()
    _weft_compile_kernels(${target} objects ${ARGN})
    target_sources(${target} PRIVATE ${objects})
    get_target_property(language ${target} LINKER_LANGUAGE)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "\\.(o|h)$")
    if(NOT language AND NOT sources)
        set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    endif()
endfunction()

cmake_policy(POP)

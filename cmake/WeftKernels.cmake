# weft_add_kernels(TARGET FILE... [FAST_MATH] [OPTIONS option...])
#
# Compiles kernel files with `weft cc` and links them into TARGET. They get what the target's C code gets of include
# directories, definitions and forced headers, and of warning, debugging and sanitizer flags. OPTIONS go to `weft cc`
# as they are.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

set(WEFT_KERNEL_TARGETS "" CACHE STRING
    "What kernels are compiled for, from serial,threads,check,cuda,opencl and baseline,avx2,avx512; empty for all")
set(WEFT_CUDA_ARCHITECTURES "" CACHE STRING "Compute capabilities to make machine code for, such as 80,90")
set(WEFT_KERNEL_OPTIONS "" CACHE STRING "More options of `weft cc`, for every file")
find_program(WEFT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin
             DOC "NVIDIA's compiler; OFF leaves CUDA out")

# Sets `result` to why nvcc cannot compile kernels, or to nothing. It often refuses a C++ compiler that is newer than itself.
function(_weft_probe_nvcc result)
    execute_process(COMMAND ${WEFT_NVCC} --version OUTPUT_VARIABLE version ERROR_QUIET)
    if(version MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
        set(${result} "it is CUDA ${CMAKE_MATCH_1}, and kernels need 12.0 or later" PARENT_SCOPE)
        return()
    endif()
    set(options ${WEFT_KERNEL_OPTIONS})
    list(FILTER options INCLUDE REGEX "^--cuda-option=")
    list(TRANSFORM options REPLACE "^--cuda-option=" "")
    set(probe ${CMAKE_BINARY_DIR}/CMakeFiles/weft_probe.cu)
    file(WRITE ${probe} "__global__ void probe(int *value) { *value = 1; }\n")
    execute_process(COMMAND ${WEFT_NVCC} -fatbin ${options} -o ${probe}.fatbin ${probe}
                    RESULT_VARIABLE status OUTPUT_VARIABLE messages ERROR_VARIABLE messages)
    if(status EQUAL 0)
        set(${result} "" PARENT_SCOPE)
    else()
        set(${result} "it cannot compile an empty kernel (${status}):\n${messages}" PARENT_SCOPE)
    endif()
endfunction()

if(WEFT_NVCC AND NOT WEFT_NVCC STREQUAL _WEFT_PROBED_NVCC)
    _weft_probe_nvcc(_weft_nvcc_failure)
    if(_weft_nvcc_failure AND WEFT_KERNEL_TARGETS MATCHES "cuda")
        message(FATAL_ERROR "Weft: WEFT_KERNEL_TARGETS asks for cuda, but ${WEFT_NVCC} is of no use: ${_weft_nvcc_failure}")
    elseif(_weft_nvcc_failure)
        message(WARNING "Weft: CUDA kernels are left out until WEFT_NVCC is set again, because ${WEFT_NVCC} is of no use: "
                        "${_weft_nvcc_failure}")
        set_property(CACHE WEFT_NVCC PROPERTY VALUE OFF)
    else()
        set(_WEFT_PROBED_NVCC ${WEFT_NVCC} CACHE INTERNAL "The nvcc that has compiled a kernel")
    endif()
endif()

# Sets `result` to the options of `weft cc` that are the same for every file.
function(_weft_tool_options result)
    # The build tool runs several of these at once.
    # CMake would take a depfile's relative paths from another folder than the one in which the command runs.
    set(options --jobs=4 --absolute-depfile)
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

# Kernels are C, but a project may have enabled only C++.
function(_weft_host_language result)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(C IN_LIST languages)
        set(${result} C PARENT_SCOPE)
    else()
        set(${result} CXX PARENT_SCOPE)
    endif()
endfunction()

# Sets `result` to a generator expression for a line of each item of `list`, with `prefix` before it.
function(_weft_lines_of result prefix list)
    set(items "$<FILTER:${list},INCLUDE,.>")
    set(${result} "$<$<NOT:$<STREQUAL:${items},>>:${prefix}$<JOIN:${items},\n${prefix}>\n>" PARENT_SCOPE)
endfunction()

# Writes the flags of the target's host code to `path`, from which `weft cc --inherit` takes what applies to kernels.
# Only in a generated file do expressions such as $<COMPILE_LANGUAGE:C> have their meaning. This is called at the end of
# the folder, when variables such as CMAKE_C_FLAGS have their last values.
function(_weft_write_host_flags target language path)
    set(text "SHELL:$<TARGET_PROPERTY:${target},_WEFT_COMMON_FLAGS>\n")
    set(common "${CMAKE_${language}_FLAGS}")
    if(CMAKE_SYSROOT)
        string(APPEND common " \"--sysroot=${CMAKE_SYSROOT}\"")
    endif()
    if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID MATCHES "Clang")
        string(APPEND common " --target=${CMAKE_${language}_COMPILER_TARGET}")
    endif()
    # Through properties, so that a '>' or a ',' in a flag is not read as part of an expression.
    set_property(TARGET ${target} PROPERTY _WEFT_COMMON_FLAGS "${common}")
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER ${configuration} upper)
        set_property(TARGET ${target} PROPERTY _WEFT_${upper}_FLAGS "${CMAKE_${language}_FLAGS_${upper}}")
    endforeach()
    string(APPEND text "SHELL:$<TARGET_PROPERTY:${target},_WEFT_$<UPPER_CASE:$<CONFIG>>_FLAGS>\n"
                       "SHELL:$<TARGET_PROPERTY:${target},COMPILE_FLAGS>\n")

    set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    if(CMAKE_INCLUDE_CURRENT_DIR)
        list(PREPEND folders ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    endif()
    _weft_lines_of(includes -I "${folders}")
    _weft_lines_of(definitions -D "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    _weft_lines_of(visibility -fvisibility= "$<TARGET_PROPERTY:${target},${language}_VISIBILITY_PRESET>")
    _weft_lines_of(options "" "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
    file(GENERATE OUTPUT ${path} CONTENT "${text}${includes}${definitions}${visibility}${options}"
         CONDITION $<COMPILE_LANGUAGE:${language}> TARGET ${target})
endfunction()

# Sets `result` to the file of the target's host flags, and has it written.
function(_weft_host_flags_file target result)
    get_target_property(path ${target} _WEFT_HOST_FLAGS_FILE)
    if(NOT path)
        set(path ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels/host-flags$<CONFIG>.txt)
        set_property(TARGET ${target} PROPERTY _WEFT_HOST_FLAGS_FILE ${path})
        _weft_host_language(language)
        cmake_language(EVAL CODE "cmake_language(DEFER CALL _weft_write_host_flags ${target} ${language} [==[${path}]==])")
    endif()
    set(${result} ${path} PARENT_SCOPE)
endfunction()

# Sets `result` to the options for what set_source_files_properties has given a kernel file so far.
function(_weft_source_options file result)
    get_property(definitions SOURCE ${file} PROPERTY COMPILE_DEFINITIONS)
    get_property(folders SOURCE ${file} PROPERTY INCLUDE_DIRECTORIES)
    list(TRANSFORM definitions PREPEND -D)
    list(TRANSFORM folders PREPEND -I)
    set(${result} ${definitions} ${folders} PARENT_SCOPE)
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
    _weft_host_flags_file(${target} host_flags)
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
        _weft_source_options(${file} source_options)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
            COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${command} ${tool_options} --inherit=${host_flags}
                    ${source_options} ${arg_OPTIONS} -MF ${object}.d -o ${object} ${file}
            DEPENDS ${file} ${driver} ${host_flags}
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

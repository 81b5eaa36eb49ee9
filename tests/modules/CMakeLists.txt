weft_add_test(modules LABEL modules SOURCES modules.c)
weft_add_test(module_cache LABEL modules SOURCES cache.c DEVICES serial)
weft_add_test(overlays LABEL modules tables SOURCES overlays.c KERNELS sums.kernel.c)

add_library(module_plugin MODULE)
weft_add_kernels(module_plugin sums.kernel.c)
set_target_properties(module_plugin PROPERTIES C_VISIBILITY_PRESET default)
target_link_libraries(module_plugin PRIVATE weft)
add_library(module_plugin_version_1 MODULE version_1.c)
target_link_libraries(module_plugin_version_1 PRIVATE weft)
add_dependencies(test_modules module_plugin module_plugin_version_1)
target_compile_definitions(test_modules PRIVATE PLUGIN="$<TARGET_FILE:module_plugin>"
                                                OLD_PLUGIN="$<TARGET_FILE:module_plugin_version_1>")

weft_add_test(module_nvrtc LABEL modules SOURCES nvrtc.c NO_DEVICE)
target_compile_definitions(test_module_nvrtc PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

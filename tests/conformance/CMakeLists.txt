weft_add_command_test(conformance LABEL portability COMMAND $<TARGET_FILE:weft_command> devices --test {device})

set(folder ${PROJECT_SOURCE_DIR}/apps/weft/conformance)
weft_add_test(conformance_report LABEL portability NO_DEVICE SOURCES report.c ${folder}/report.c ${folder}/trial.c)
target_include_directories(test_conformance_report PRIVATE ${folder})

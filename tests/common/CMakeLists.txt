weft_add_test(common LABEL programs NO_DEVICE SOURCES common.c)

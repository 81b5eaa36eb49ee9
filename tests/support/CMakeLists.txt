weft_add_test(support LABEL programs NO_DEVICE SOURCES support.c)

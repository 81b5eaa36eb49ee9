weft_add_example(tool SOURCES main.c KERNELS ramp.kernel.c)

weft_add_example(heat SOURCES main.c KERNELS heat.kernel.c)

weft_add_example(histogram SOURCES main.c KERNELS histogram.kernel.c)

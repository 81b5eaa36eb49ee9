weft_add_example(first SOURCES main.c KERNELS squares.kernel.c)

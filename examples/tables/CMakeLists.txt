weft_add_example(tables SOURCES main.c KERNELS factorise.kernel.c)

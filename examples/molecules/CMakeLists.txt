weft_add_example(molecules SOURCES main.c KERNELS molecules.kernel.c)

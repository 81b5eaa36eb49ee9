weft_add_example(overlap SOURCES main.c KERNELS brighten.kernel.c)

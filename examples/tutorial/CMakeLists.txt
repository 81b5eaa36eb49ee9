weft_add_example(tutorial SOURCES main.c KERNELS particles.kernel.c)

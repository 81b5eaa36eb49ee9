weft_add_example(find_a_bug SOURCES main.c KERNELS find_a_bug.kernel.c)

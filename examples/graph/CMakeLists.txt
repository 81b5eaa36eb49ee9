weft_add_example(graph SOURCES main.c KERNELS parabola.kernel.c)

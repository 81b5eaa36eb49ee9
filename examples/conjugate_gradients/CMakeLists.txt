weft_add_example(conjugate_gradients SOURCES main.c KERNELS solver.kernel.c)

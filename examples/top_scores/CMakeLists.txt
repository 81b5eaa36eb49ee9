weft_add_example(top_scores SOURCES main.c KERNELS top_scores.kernel.c)

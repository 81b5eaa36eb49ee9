weft_add_example(algorithms SOURCES main.c)

foreach(name pool layers graphs random)
    weft_add_test(memory_${name} LABEL tables SOURCES ${name}.c fixture.c LIBRARIES Threads::Threads)
endforeach()
weft_add_test(memory_failures LABEL tables SOURCES failures.c fixture.c INTERNAL)

if(TARGET weft_track)
    weft_add_example(seeds SOURCES main.c LIBRARIES weft_track)
endif()

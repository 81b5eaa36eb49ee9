WEFT := $(shell pkg-config --variable=weft weft)
CFLAGS += -Wall -Wextra -Werror $(shell pkg-config --cflags weft)
LDLIBS += $(shell pkg-config --libs weft) -Wl,-rpath,$(shell pkg-config --variable=libdir weft)

ramp: main.o ramp.kernel.o
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

%.kernel.o: %.kernel.c
	$(WEFT) cc $(CFLAGS) -MP -o $@ $<

-include ramp.kernel.d

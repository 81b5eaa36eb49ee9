/* NVRTC lacks C's compound literals, which nvcc takes, so that they are in people's kernels. */
#ifndef WEFT_MODULE_LITERALS_H
#define WEFT_MODULE_LITERALS_H

/* Turns each `(name){...}` of preprocessed text into C++'s `name{...}`, in place. */
void weft_respell_compound_literals(char *text);

#endif

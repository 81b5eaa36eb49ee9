/* What `weft cc` makes for CUDA unless it is told otherwise, in the form of --cuda-architectures. */
#ifndef WEFT_RECIPE_CUDA_ARCHITECTURES_H
#define WEFT_RECIPE_CUDA_ARCHITECTURES_H

/* PTX for Turing, machine code for the A100 and the RTX 30 and 40 series, and both for the H100. */
#define WEFT_ARCHITECTURES_BEFORE_BLACKWELL "75-virtual,80-real,90"

/* From CUDA 12.8 on, there is machine code for the RTX 50 series too. */
#define WEFT_ARCHITECTURES_WITH_BLACKWELL WEFT_ARCHITECTURES_BEFORE_BLACKWELL ",120-real"

/* The toolkit's version is written as in cuda.h, where 12.8 is 12080. */
static inline const char *weft_default_cuda_architectures(unsigned toolkit) {
    return toolkit >= 12080 ? WEFT_ARCHITECTURES_WITH_BLACKWELL : WEFT_ARCHITECTURES_BEFORE_BLACKWELL;
}

#endif

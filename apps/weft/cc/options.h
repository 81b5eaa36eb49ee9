/* The command line of `weft cc`. */
#ifndef WEFT_CC_OPTIONS_H
#define WEFT_CC_OPTIONS_H

#include "words.h"

typedef struct cc_options {
    const char *source, *output, *depfile, *depfile_target;
    const char *keep_folder;
    const char *compiler, *nvcc, *clang; /* NULL to look for one, "" to do without */
    word_list launcher;
    word_list devices, instruction_sets; /* empty for all */
    word_list cuda_architectures;
    word_list include_folders;
    word_list preprocessor_flags; /* for every target; a flag and its value are two words */
    word_list cpu_flags, cuda_flags;
    unsigned most_jobs;
    bool fast_math, phony_headers, verbose, help;
} cc_options;

extern const char cc_usage[];

/* False, after saying why, if the command line makes no sense. */
bool options_parse(int argc, char **argv, cc_options *options);

/* Whether `name` is among the devices or the instruction sets `chosen`. */
bool options_select(const word_list *chosen, const char *name);

#endif

/* The command line of `weft cc`. */
#ifndef WEFT_CC_OPTIONS_H
#define WEFT_CC_OPTIONS_H

#include "words.h"

typedef struct cc_options {
    const char *source, *output, *depfile;
    word_list depfile_targets; /* quoted for make */
    const char *keep_folder;
    const char *compiler, *nvcc, *clang; /* NULL to look for one, "" to do without */
    word_list launcher;
    word_list devices, instruction_sets; /* empty for all */
    word_list cuda_architectures;        /* empty for the default */
    word_list include_folders;
    word_list preprocessor_flags; /* for every target; a flag and its value are two words */
    word_list cpu_flags, cuda_flags;
    word_list flags_to_check; /* of those for the CPU, the ones that may change a result */
    unsigned most_jobs;
    bool phony_headers, lists_system_headers, absolute_depfile;
    bool fast_math, report, verbose, help;
} cc_options;

extern const char cc_usage[];

/* False, after saying why, if the command line makes no sense. */
bool options_parse(int argc, char **argv, cc_options *options);

/* Whether `name` is among the devices or the instruction sets `chosen`. */
bool options_select(const word_list *chosen, const char *name);

#endif

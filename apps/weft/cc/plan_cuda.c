#include "plan.h"

#include <string.h>

static void add_architecture(word_list *command, const char *name) {
    int digits = (int)strspn(name, "0123456789");
    const char *prefix = text_format("-gencode=arch=compute_%.*s,code=", digits, name);
    if (strcmp(name + digits, "-virtual") != 0)
        words_add(command, text_format("%ssm_%.*s", prefix, digits, name));
    if (strcmp(name + digits, "-real") != 0)
        words_add(command, text_format("%scompute_%.*s", prefix, digits, name));
}

bool plan_cuda(build_plan *plan) {
    const cc_options *options = plan->options;
    job *compilation = jobs_add(&plan->jobs, "compiling for cuda");
    compilation->is_slow = true;
    word_list *command = &compilation->command;
    words_add_list(command, &options->launcher);
    words_add(command, plan->tools->nvcc, "-x", "cu", options->source, "-fatbin", "-lineinfo",
              "-DWEFT_TARGET_CUDA");
    if (options->launcher.count) /* ccache takes anything else for a link; nvcc still stops at the fatbin */
        words_add(command, "-c");
    for (size_t i = 0; i < options->cuda_architectures.count; i++)
        add_architecture(command, options->cuda_architectures.items[i]);
    if (options->fast_math)
        words_add(command, "--use_fast_math");
    else
        words_add(command, "-fmad=false", "-prec-div=true", "-prec-sqrt=true", "-ftz=false");
    for (size_t i = 0; i < options->include_folders.count; i++)
        words_add(command, "-I", options->include_folders.items[i]);
    words_add(command, "-I", plan->tools->include_folder);
    words_add_list(command, &options->preprocessor_flags);
    words_add_list(command, &options->cuda_flags);

    const char *image = plan_path(plan, "cuda.fatbin");
    plan_add_outputs(plan, compilation, image);
    plan_embed(plan, compilation, "WEFT_CUDA_IMAGE", image);
    return true;
}

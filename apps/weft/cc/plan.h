/* The commands that turn a kernel file into an object. weft/detail/descriptor.h has the headers' side of it.
 */
#ifndef WEFT_CC_PLAN_H
#define WEFT_CC_PLAN_H

#include "jobs.h"
#include "toolchain.h"

typedef struct build_plan {
    const cc_options *options;
    const toolchain *tools;
    const char *folder; /* for everything that the jobs write */
    job_list jobs;
    word_list objects, depfiles, generated_headers;
    const char *cpu_variants;    /* the body of WEFT_DETAIL_CPU_VARIANTS */
    word_list image_definitions; /* for the descriptor */
    unsigned image_jobs;
    const char *merged_object;
} build_plan;

/* Fills in a plan of which the first three fields are set. False, after saying why, if there can be none. */
bool plan_make(build_plan *plan);

/* For the files that plan one target each. */
bool plan_cuda(build_plan *plan);
void plan_watched_forms(build_plan *plan);
void plan_add_compiler_and_source(const build_plan *plan, word_list *command, weft_recipe recipe);
const char *plan_path(const build_plan *plan, const char *name);
void plan_add_outputs(build_plan *plan, job *compilation, const char *path);
void plan_embed(build_plan *plan, const job *maker, const char *macro, const char *path);

#endif

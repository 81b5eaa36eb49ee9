#include "commands.h"

#include "depfile.h"
#include "plan.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_same_file(const struct stat *file, const char *path) {
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool check_source(const cc_options *options) {
    struct stat source;
    if (stat(options->source, &source) != 0)
        return complain("cannot read '%s': %s", options->source, strerror(errno));
    if (!S_ISREG(source.st_mode))
        return complain("'%s' is not a file", options->source);
    if (is_same_file(&source, options->output) || is_same_file(&source, options->depfile))
        return complain("the output would overwrite the source '%s'", options->source);
    return true;
}

static const char *make_work_folder(const cc_options *options) {
    const char *parent = getenv("TMPDIR");
    char *folder = options->keep_folder
                       ? text_format("%s", options->keep_folder)
                       : text_format("%s/weft-cc-XXXXXX", parent && *parent ? parent : "/tmp");
    if (options->keep_folder ? make_folders(folder) : mkdtemp(folder) != NULL)
        return folder;
    complain("cannot make the folder '%s': %s", folder, strerror(errno));
    return NULL;
}

static bool publish(const char *output, const char *object) {
    size_t size = 0;
    char *bytes = read_whole_file(object, &size);
    bool written = bytes && write_whole_file(output, bytes, size);
    if (!written)
        complain("cannot write '%s': %s", output, strerror(errno));
    free(bytes);
    return written;
}

static bool compile(const cc_options *options, const toolchain *tools) {
    build_plan plan = {.options = options, .tools = tools, .folder = make_work_folder(options)};
    if (!plan.folder)
        return false;
    bool compiled = plan_make(&plan) && jobs_run(&plan.jobs, options->most_jobs, options->verbose) &&
                    (!options->depfile || depfile_merge(options, &plan.depfiles, &plan.generated_headers)) &&
                    publish(options->output, plan.merged_object);
    if (!options->keep_folder)
        remove_folder(plan.folder);
    return compiled;
}

int command_cc(int argc, char **argv) {
    cc_options options;
    if (!options_parse(argc, argv, &options))
        return EXIT_USAGE;
    if (options.help) {
        fputs(cc_usage, stdout);
        return EXIT_SUCCESS;
    }
    toolchain tools;
    if (!check_source(&options) || !toolchain_find(&options, &tools))
        return EXIT_FAILURE;
    jobs_defer_signals();
    bool compiled = compile(&options, &tools);
    jobs_raise_deferred_signal();
    return compiled ? EXIT_SUCCESS : EXIT_FAILURE;
}

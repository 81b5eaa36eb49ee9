/* One run of the C compiler in a folder of its own, and the step that follows it for CUDA and for `check`. */
#include "module/build.h"

#include "module/compiler.h"
#include "module/dependencies.h"
#include "module/nvrtc.h"
#include "recipe/recipe.h"
#include "recipe/watched.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * A compiler looks for `#include "../x.h"` from the text's folder first. The text lies this deep, so that
 * such a name does not find a stranger's file in /tmp.
 */
enum { TEXT_DEPTH = 6, OPEN_FOLDERS = TEXT_DEPTH + 2, MOST_FOLDER_BYTES = PATH_MAX - 64 };

typedef struct compilation {
    const weft_source *source;
    weft_build_target target;
    char folder[MOST_FOLDER_BYTES]; /* empty until it is made */
    char text_folder[PATH_MAX - 32];
    char text_path[PATH_MAX], product_path[PATH_MAX], rule_path[PATH_MAX];
    weft_nvrtc *nvrtc;
    weft_buffer command, log, rule, intermediate;
} compilation;

static weft_status make_folder(compilation *job) {
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && parent[0] == '/' ? parent : "/tmp";
    (void)snprintf(job->folder, sizeof job->folder, "%s/weft-module-XXXXXX", parent);
    if (!mkdtemp(job->folder)) {
        job->folder[0] = 0;
        return weft_fail(WEFT_ERROR_SYSTEM, "cannot make a folder for the compiler in '%s': %s", parent,
                         strerror(errno));
    }
    char *end = stpcpy(job->text_folder, job->folder);
    for (int depth = 0; depth < TEXT_DEPTH; depth++) {
        end = stpcpy(end, "/_");
        (void)mkdir(job->text_folder, S_IRWXU); /* a failure shows when the text is written */
    }
    (void)snprintf(job->text_path, PATH_MAX, "%s/" WEFT_SOURCE_FILE, job->text_folder);
    (void)snprintf(job->product_path, PATH_MAX, "%s/product", job->folder);
    (void)snprintf(job->rule_path, PATH_MAX, "%s/rule", job->folder);
    return WEFT_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

static weft_status write_text(const compilation *job, const char *appendix) {
    const int file = open(job->text_path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool is_written = file >= 0 &&
                      weft_write_whole(file, job->source->text.bytes, job->source->text.length) &&
                      weft_write_whole(file, appendix, strlen(appendix));
    if (file >= 0 && close(file) != 0)
        is_written = false;
    return is_written
               ? WEFT_OK
               : weft_fail(WEFT_ERROR_SYSTEM, "cannot write '%s': %s", job->text_path, strerror(errno));
}

static void start_command(compilation *job) {
    weft_buffer_free(&job->command);
    weft_buffer_free(&job->log);
    weft_buffer_add(&job->command, job->source->compiler.bytes, job->source->compiler.length);
}

static weft_status find_traits(compilation *job, weft_compiler_traits *traits) {
    start_command(job);
    WEFT_ADD_WORDS(&job->command, "-dM", "-E", "-x", "c", "/dev/null");
    const weft_status status = weft_compiler_run(&job->command, &job->log);
    if (status == WEFT_ERROR_COMPILE)
        return weft_fail(WEFT_ERROR_UNAVAILABLE, "'%s' does not work as gcc and clang do: %s",
                         job->command.bytes, weft_buffer_text(&job->log));
    *traits = weft_recipe_read_traits(weft_buffer_text(&job->log));
    return status;
}

/* The stand-ins for standard headers come with -I, because zig puts its own headers ahead of any -isystem. */
static void add_cuda_flags(compilation *job) {
    const weft_recipe recipe = weft_recipe_for_cuda(job->source->fast_math);
    for (size_t i = 0; i < recipe.count; i++)
        if (strncmp(recipe.flags[i], "-D", 2) == 0)
            weft_buffer_add_word(&job->command, "", recipe.flags[i]);
    weft_nvrtc_add_definitions(job->nvrtc, job->target.isa, &job->command);
    WEFT_ADD_WORDS(&job->command, "-E", "-std=c11", "-undef", "-nostdinc", "-I");
    weft_buffer_add_word(&job->command, job->source->headers.bytes, "/weft/detail/cuda/standard");
}

static void add_opencl_flags(compilation *job) {
    const weft_recipe recipe = weft_recipe_for_opencl(job->source->fast_math);
    weft_buffer_add_words(&job->command, recipe.flags);
    WEFT_ADD_WORDS(&job->command, "-I");
    weft_buffer_add_word(&job->command, job->source->headers.bytes, "/" WEFT_RECIPE_OPENCL_HEADERS);
}

static bool is_watched(const compilation *job) {
    return job->target.target == WEFT_IMAGE_CHECK_WATCHED || job->target.target == WEFT_IMAGE_CHECK_REHEARSAL;
}

static void add_cpu_flags(compilation *job, weft_compiler_traits traits) {
    const weft_source *source = job->source;
    const bool is_descriptor = job->target.target == WEFT_BUILD_DESCRIPTORS;
    const weft_recipe recipe =
        is_descriptor ? weft_recipe_for_descriptor(source->fast_math)
                      : weft_recipe_for_cpu(traits, job->target.target, job->target.isa, source->fast_math);
    weft_buffer_add_words(&job->command, recipe.flags);
    WEFT_ADD_WORDS(&job->command,
                   is_descriptor ? "-DWEFT_DETAIL_MEASURE_POINTEES" : "-DWEFT_VARIANT=" WEFT_BUILD_VARIANT);
    if (!is_watched(job))
        WEFT_ADD_WORDS(&job->command, "-pipe", "-shared", is_descriptor ? "-nostdlib" : "-lm");
}

static void make_command(compilation *job, weft_compiler_traits traits) {
    weft_buffer *command = &job->command;
    start_command(job);
    WEFT_ADD_WORDS(command, job->text_path, "-o", job->product_path);
    weft_buffer_add(command, job->source->flags.bytes, job->source->flags.length);
    /* Messages point at the user's line and not into Weft's macros, and __FILE__ is the same each time. */
    WEFT_ADD_WORDS(command, traits.is_clang ? "-fmacro-backtrace-limit=1" : "-ftrack-macro-expansion=0",
                   "-fdiagnostics-color=never");
    weft_buffer_print(command, "-ffile-prefix-map=%s/=%c", job->text_folder, 0);
    if (job->target.target == WEFT_IMAGE_CUDA)
        add_cuda_flags(job);
    else if (job->target.target == WEFT_IMAGE_OPENCL)
        add_opencl_flags(job);
    else
        add_cpu_flags(job, traits);
}

static void ask_for_rule(compilation *job) {
    WEFT_ADD_WORDS(&job->command, "-MD", "-MT", "product", "-MF", job->rule_path);
}

/* Takes the folder's name out of messages and line markers. */
static void forget_folder(const compilation *job, weft_buffer *text) {
    const size_t length = strlen(job->text_folder);
    char *target = text->bytes;
    if (!target)
        return;
    for (const char *next = target; *next;) {
        if (*next == '/' && strncmp(next, job->text_folder, length) == 0 && next[length] == '/')
            next += length + 1;
        else
            *target++ = *next++;
    }
    *target = 0;
    text->length = (size_t)(target - text->bytes);
}

/* NVRTC quotes a line with its macros expanded, which would fill the whole message. */
static void drop_long_quotations(weft_buffer *log) {
    enum { MOST_QUOTED_BYTES = 200 };
    char *target = log->bytes;
    if (!target)
        return;
    for (const char *line = target; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (line[0] != ' ' || length <= MOST_QUOTED_BYTES)
            target = (char *)memmove(target, line, length) + length;
        line += length;
    }
    *target = 0;
    log->length = (size_t)(target - log->bytes);
}

/* A message has room for a few lines, so it begins at the first error that has a place in a file. */
static weft_status fail_with_log(compilation *job, const char *hint) {
    forget_folder(job, &job->log);
    drop_long_quotations(&job->log);
    const char *log = weft_buffer_text(&job->log), *first = strstr(log, "error: ");
    while (first && first > log && first[-1] != '\n')
        first--;
    if (!first || strcspn(first, "0123456789\n") > (size_t)(strstr(first, "error: ") - first))
        first = log;
    const size_t length = strlen(first);
    return weft_fail(WEFT_ERROR_COMPILE, "%s does not compile%s:\n%.*s", job->source->name.bytes, hint,
                     (int)(length - (length && first[length - 1] == '\n')),
                     length ? first : weft_error_message());
}

static weft_status run_compiler(compilation *job, weft_buffer *product) {
    const weft_status status = weft_compiler_run(&job->command, &job->log);
    if (status == WEFT_ERROR_COMPILE ||
        (status == WEFT_OK && !weft_buffer_read_path(product, job->product_path)))
        return fail_with_log(job, "");
    WEFT_TRY(status);
    return weft_buffer_status(product);
}

static weft_status compile_for_cuda(compilation *job, weft_buffer *product) {
    WEFT_TRY(run_compiler(job, &job->intermediate));
    forget_folder(job, &job->intermediate);
    weft_buffer_free(&job->log);
    const weft_status status = weft_nvrtc_compile(job->nvrtc, job->target.isa, job->source->fast_math,
                                                  &job->intermediate, product, &job->log);
    return status == WEFT_ERROR_COMPILE ? fail_with_log(job, " for cuda, which reads it as C++") : status;
}

/* The compiler has stopped at assembly, which is rewritten and then linked. */
static weft_status compile_watched(compilation *job, weft_compiler_traits traits, weft_buffer *product) {
    if (traits.is_zig) { /* which writes no assembly when it is asked for the rule, and so must run twice */
        (void)weft_compiler_run(&job->command, &job->log);
        make_command(job, traits);
    }
    WEFT_TRY(run_compiler(job, &job->intermediate));
    char path[PATH_MAX], stranger[WEFT_WATCHED_SYMBOL_BYTES];
    (void)snprintf(path, sizeof path, "%s/watched.s", job->folder);
    const weft_watched_options options = {.targets_x86_64 = traits.targets_x86_64,
                                          .is_rehearsal = job->target.target == WEFT_IMAGE_CHECK_REHEARSAL};
    if (!weft_watched_rewrite(job->product_path, path, options, stranger) || unlink(job->product_path) != 0)
        return weft_fail(WEFT_ERROR_SYSTEM, "cannot write '%s': %s", path, strerror(errno));
    start_command(job);
    WEFT_ADD_WORDS(&job->command, path, "-o", job->product_path, "-shared", "-lm");
    return run_compiler(job, product);
}

static weft_status compile(compilation *job, const char *appendix, weft_build *build, bool *is_reliable) {
    const bool is_cuda = job->target.target == WEFT_IMAGE_CUDA;
    if (is_cuda)
        WEFT_TRY(weft_nvrtc_open(job->source->nvrtc.bytes, job->target.driver_version, &job->nvrtc));
    weft_compiler_traits traits;
    WEFT_TRY(find_traits(job, &traits));
    WEFT_TRY(make_folder(job));
    WEFT_TRY(write_text(job, appendix));
    make_command(job, traits);
    ask_for_rule(job);
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    WEFT_TRY(is_cuda           ? compile_for_cuda(job, &build->product)
             : is_watched(job) ? compile_watched(job, traits, &build->product)
                               : run_compiler(job, &build->product));
    if (job->target.target == WEFT_IMAGE_OPENCL)
        forget_folder(job, &build->product);
    (void)weft_buffer_read_path(&job->rule, job->rule_path); /* without it, the build is not cached */
    WEFT_TRY(weft_buffer_status(&job->rule));
    return weft_dependencies_list(job->source, weft_buffer_text(&job->rule), job->folder, started,
                                  &build->dependencies, is_reliable);
}

weft_status weft_build_compile(const weft_source *source, weft_build_target target, const char *appendix,
                               weft_build *build, bool *is_reliable) {
    compilation job = {.source = source, .target = target};
    const weft_status status = compile(&job, appendix, build, is_reliable);
    if (job.folder[0])
        (void)nftw(job.folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    weft_nvrtc_close(job.nvrtc);
    weft_buffer_free(&job.command);
    weft_buffer_free(&job.log);
    weft_buffer_free(&job.rule);
    weft_buffer_free(&job.intermediate);
    return status;
}

#include "harness/scratch.h"

#include "support/escape.h"
#include "support/file.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPLACED "\xEF\xBF\xBD"

static void assert_escapes(void write_text(FILE *, const char *), const char *text, const char *expected) {
    char written[256] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    write_text(stream, text);
    fclose(stream);
    assert_string_equal(written, expected);
}

TEST(markup_and_quotes_stay_text) {
    assert_escapes(write_json_string, "a\"b\\\n</script>", "\"a\\\"b\\\\\\u000a\\u003c/script>\"");
    assert_escapes(write_html_text, "<a b='c' d=\"&\">\1\n",
                   "&lt;a b=&#39;c&#39; d=&quot;&amp;&quot;&gt;" REPLACED "\n");
}

TEST(only_valid_utf8_passes) {
    assert_escapes(write_html_text, "é日😀", "é日😀");
    assert_escapes(write_html_text, "cut \xE6\x97", "cut " REPLACED REPLACED);
    assert_escapes(write_html_text, "overlong \xC0\xBC", "overlong " REPLACED REPLACED);
    assert_escapes(write_html_text, "surrogate \xED\xA0\x80", "surrogate " REPLACED REPLACED REPLACED);
    assert_escapes(write_json_string, "\xFF", "\"" REPLACED "\"");
}

TEST(a_file_is_replaced_only_by_the_commit) {
    scratch_write("file", "old");
    assert_int_equal(chmod("file", 0640), 0);
    atomic_file file;
    assert_true(atomic_file_open(&file, "file"));
    fputs("new", file.stream);
    fflush(file.stream);
    assert_string_equal(scratch_read("file"), "old");
    assert_true(atomic_file_commit(&file));
    atomic_file_discard(&file);
    assert_string_equal(scratch_read("file"), "new");
    struct stat status;
    assert_int_equal(stat("file", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
    assert_int_equal(scratch_count("."), 1);
}

TEST(a_discarded_file_leaves_nothing) {
    atomic_file file;
    assert_true(atomic_file_open(&file, "file"));
    fputs("text", file.stream);
    atomic_file_discard(&file);
    assert_int_equal(scratch_count("."), 0);
    assert_false(atomic_file_open(&file, "absent/file"));
    assert_int_equal(errno, ENOENT);
}

TEST(a_failed_write_keeps_the_old_file) {
    static const char bytes[1 << 16];
    scratch_write("file", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    bool written = write_whole_file("file", bytes, sizeof bytes);
    int error = errno;
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_int_equal(error, EFBIG);
    assert_string_equal(scratch_read("file"), "old");
    assert_int_equal(scratch_count("."), 1);
}

TEST(a_link_is_written_through) {
    scratch_write("file", "old");
    assert_int_equal(symlink("file", "link"), 0);
    scratch_write("link", "new");
    assert_string_equal(scratch_read("file"), "new");
}

TEST(a_long_file_is_read_whole) {
    static char bytes[3 * 4096];
    memset(bytes, 'x', sizeof bytes);
    assert_true(write_whole_file("file", bytes, sizeof bytes));
    assert_int_equal(strlen(scratch_read("file")), sizeof bytes);
}

TEST(folders_are_made_with_their_parents) {
    assert_true(make_folders("a/b//c/"));
    assert_true(make_folders("a/b"));
    scratch_write("a/b/c/file", "");
    assert_false(make_folders("a/b/c/file"));
    assert_int_equal(errno, ENOTDIR);
    assert_true(remove_folder("a"));
    assert_int_equal(scratch_count("."), 0);
}

TEST(words_reach_a_child_unchanged) {
    assert_string_equal(scratch_run(0, "printf", "%s|", "a b", "$HOME;*"), "a b|$HOME;*|");
}

TEST(a_child_gets_its_folder_and_settings) {
    assert_true(make_folders("inner"));
    scratch_write("inner/file", "text ");
    setenv("WEFT_TEST_SETTING", "old", 1);
    const char *words[] = {"sh", "-c", "cat file; printenv WEFT_TEST_SETTING; exit 3", NULL};
    process_options options = {.folder = "inner",
                               .environment = (const char *[]){"WEFT_TEST_SETTING=new", NULL}};
    char *output = NULL;
    assert_int_equal(process_capture(words, &options, false, &output), 3);
    assert_string_equal(output, "text new\n");
    free(output);
}

TEST(a_missing_program_and_a_signal_are_told_apart) {
    assert_int_equal(process_run((const char *[]){"./absent", NULL}, NULL), -1);
    assert_int_equal(errno, ENOENT);
    scratch_run(128 + SIGTERM, "sh", "-c", "kill $$");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(markup_and_quotes_stay_text), cmocka_unit_test(only_valid_utf8_passes),
                    scratch_test(a_file_is_replaced_only_by_the_commit),
                    scratch_test(a_discarded_file_leaves_nothing),
                    scratch_test(a_failed_write_keeps_the_old_file), scratch_test(a_link_is_written_through),
                    scratch_test(a_long_file_is_read_whole),
                    scratch_test(folders_are_made_with_their_parents),
                    cmocka_unit_test(words_reach_a_child_unchanged),
                    scratch_test(a_child_gets_its_folder_and_settings),
                    scratch_test(a_missing_program_and_a_signal_are_told_apart))

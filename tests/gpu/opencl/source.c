/* Build logs from compilers that follow line markers, and from one that does not. */
#include "backends/opencl/source.h"
#include "core/heap.h"
#include "harness/test.h"

#include <string.h>

static const char *message_for(const char *log) {
    static const char preprocessed[] = "first\n"
                                       "# 0 \"<built-in>\"\n"
                                       "# 7 \"a b/helper.h\" 1\n"
                                       "third\n"
                                       "# 40 \"user.kernel.c\" 2\n"
                                       "\n"
                                       "sixth";
    char *source = weft_opencl_portable_source(preprocessed);
    assert_string_equal(source,
                        "first\n#line 7 \"a b/helper.h\"\nthird\n#line 40 \"user.kernel.c\"\n\nsixth\n");
    weft_opencl_report_log("opencl:0", "user.kernel.c", source, log);
    weft_heap_free(source);
    return weft_error_message();
}

TEST(a_line_of_the_whole_text_becomes_the_users_file_and_line) {
    assert_contains(message_for("<kernel>:1:2: error: bad"), ": user.kernel.c:1:2: error: bad");
    assert_contains(message_for("<kernel>:3:2: error: bad"), ": a b/helper.h:7:2: error: bad");
    assert_contains(message_for("<kernel>:1:1: warning: odd\n<kernel>:6:9: error: bad\n"),
                    "user.kernel.c: user.kernel.c:41:9: error: bad");
}

TEST(other_logs_are_passed_on) {
    assert_string_equal(message_for("warning: odd\nerror: user.kernel.c:3:2: bad"),
                        "opencl:0 could not build user.kernel.c: error: user.kernel.c:3:2: bad");
    assert_string_equal(message_for("no words for it"),
                        "opencl:0 could not build user.kernel.c: no words for it");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(a_line_of_the_whole_text_becomes_the_users_file_and_line),
                    cmocka_unit_test(other_logs_are_passed_on))

/* After a fork, whatever the child does works or fails, and nothing hangs. */
#include "events/helpers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_UNTIL_HUNG = 60 };

/* The child cannot use cmocka, so it says by its exit status which line failed. */
#define EXPECT(condition) ((condition) ? (void)0 : _exit(__LINE__))

typedef struct inheritance {
    weft_event *event;
    weft_graph *graph;
    uint32_t *word;
} inheritance;

static void use_inherited_objects(const inheritance *inherited) {
    const weft_status expected = test_device_is("serial") ? WEFT_OK : WEFT_ERROR_STATE;
    bool answer = false;
    EXPECT(WEFT_LAUNCH(test_queue, add_late, weft_blocks(1), .target = inherited->word, .amount = 1) ==
           expected);
    EXPECT(expected == WEFT_OK || strstr(weft_error_message(), "fork"));
    EXPECT(weft_event_wait(inherited->event) == expected);
    EXPECT(weft_event_record(test_queue, inherited->event) == expected);
    EXPECT(weft_graph_launch(test_queue, inherited->graph) == expected);
    EXPECT(weft_queue_is_idle(test_queue, &answer) == expected);
    EXPECT(weft_queue_wait(test_queue) == expected);
    weft_graph_destroy(inherited->graph);
    weft_event_destroy(inherited->event);
    weft_queue_destroy(test_queue);
    weft_device_close(test_device);
}

/* Sanitizers cannot start threads, or safely allocate, in the child of a process that has threads. */
static void start_afresh(void) {
#if !IS_SANITIZED
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    uint32_t words[100] = {0};
    const bool has_driver = test_device_is("cuda") || test_device_is("opencl");
    EXPECT(weft_device_open(test_device_name, &device) == (has_driver ? WEFT_ERROR_UNAVAILABLE : WEFT_OK));
    weft_device_close(device);
    EXPECT(weft_device_open("threads", &device) == WEFT_OK);
    EXPECT(weft_queue_create(device, NULL, &queue) == WEFT_OK);
    EXPECT(WEFT_LAUNCH(queue, mark_blocks, weft_blocks(100), .words = words) == WEFT_OK);
    EXPECT(weft_queue_wait(queue) == WEFT_OK && words[99] == 100);
    weft_queue_destroy(queue);
    weft_device_close(device);
#endif
}

TEST(a_child_gets_errors_or_results_and_the_parent_goes_on) {
    const inheritance inherited = {new_event(), new_graph(), new_words(1)};
    assert_ok(weft_graph_begin(test_queue, inherited.graph));
    add_slowly(test_queue, inherited.word, 1);
    assert_ok(weft_graph_end(inherited.graph));
    assert_ok(weft_graph_launch(test_queue, inherited.graph));
    assert_ok(weft_event_record(test_queue, inherited.event));

    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_UNTIL_HUNG);
        use_inherited_objects(&inherited);
        start_afresh();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), EXIT_SUCCESS);

    assert_ok(weft_graph_launch(test_queue, inherited.graph));
    assert_ok(weft_queue_wait(test_queue));
    assert_int_equal(*inherited.word, 2);
    weft_graph_destroy(inherited.graph);
    weft_event_destroy(inherited.event);
    free_words(inherited.word);
}

TEST_MAIN(cmocka_unit_test(a_child_gets_errors_or_results_and_the_parent_goes_on))

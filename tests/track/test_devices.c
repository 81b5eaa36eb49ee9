/* Which GPU a rank takes on a machine that has several. */
#include "apps/track/commands/devices.h"
#include "harness/test.h"
#include "track/base/array.h"

static const weft_device_info machine[] = {{.name = "opencl:0"},
                                           {.name = "opencl:1", .is_gpu = true},
                                           {.name = "opencl:2", .is_gpu = true},
                                           {.name = "opencl:3"},
                                           {.name = "opencl:4", .is_gpu = true}};
enum { ALL = TRACK_COUNT_OF(machine) };

/* On the second machine of two, where a rank's own number is another than that on its machine. */
static const char *choice(const char *name, const char *automatic_name, size_t device_count, int node_rank) {
    const track_place place = {.rank = 7 + node_rank, .count = 14, .node_rank = node_rank, .node_count = 7};
    const weft_device_info *gpu = track_gpu_for_rank(name, automatic_name, machine, device_count, place);
    return gpu ? gpu->name : "as named";
}

TEST(the_ranks_of_a_machine_take_its_gpus_in_turn) {
    const char *const expected[] = {"as named", "opencl:2", "opencl:4", "opencl:1",
                                    "opencl:2", "opencl:4", "opencl:1"};
    for (size_t rank = 0; rank < TRACK_COUNT_OF(expected); rank++) {
        assert_string_equal(choice("opencl", NULL, ALL, (int)rank), expected[rank]);
        assert_string_equal(choice("opencl", "cuda:1", ALL, (int)rank), expected[rank]);
        assert_string_equal(choice("auto", NULL, ALL, (int)rank), expected[rank]);
        assert_string_equal(choice("auto", "opencl", ALL, (int)rank), expected[rank]);
    }
}

TEST(a_name_with_an_index_holds_for_all_ranks) {
    assert_string_equal(choice("opencl:1", NULL, ALL, 2), "as named");
    assert_string_equal(choice("auto", "opencl:1", ALL, 2), "as named");
}

TEST(with_fewer_than_two_gpus_there_is_no_choice) {
    for (size_t device_count = 0; device_count <= 2; device_count++)
        assert_string_equal(choice("opencl", NULL, device_count, 3), "as named");
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(the_ranks_of_a_machine_take_its_gpus_in_turn),
                    cmocka_unit_test(a_name_with_an_index_holds_for_all_ranks),
                    cmocka_unit_test(with_fewer_than_two_gpus_there_is_no_choice))

#include "draw.kernel.c" /* NOLINT(bugprone-suspicious-include) */
#include "harness/test.h"

#include <math.h>
#include <weft/weft.h>

enum { COUNT = 40000, BINS = 16 };

static draws *draw_on_device(uint64_t key, uint64_t stream, uint64_t first, uint64_t count) {
    draws *results;
    assert_ok(weft_allocate(test_queue, WEFT_MEMORY_PINNED, count * sizeof *results, (void **)&results));
    assert_ok(WEFT_LAUNCH(test_queue, draw, weft_cover(count), .results = results, .key = key,
                          .stream = stream, .first = first, .count = count));
    assert_ok(weft_queue_wait(test_queue));
    return results;
}

/* The three that the generator's authors publish with their library Random123. */
TEST(philox_gives_its_known_answers) {
    static const struct {
        uint64_t key, stream, index;
        uint32_t words[4];
    } answers[] = {
        {0, 0, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {UINT64_MAX, UINT64_MAX, UINT64_MAX, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {0x299f31d0a4093822,
         0x0370734413198a2e,
         0x85a308d3243f6a88,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        draws *result = draw_on_device(answers[i].key, answers[i].stream, answers[i].index, 1);
        assert_memory_equal(result->bits.words, answers[i].words, sizeof answers[i].words);
        assert_ok(weft_free(test_queue, result));
    }
}

TEST(draws_have_the_bits_of_host_code) {
    const uint64_t first = UINT32_MAX - 100;
    draws *results = draw_on_device(7, 3, first, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const draws wanted = draws_at(7, 3, first + i);
        assert_memory_equal(&results[i], &wanted, sizeof wanted);
    }
    assert_ok(weft_free(test_queue, results));
}

/* The share of the normal distribution below x, which is uniform if x is normal. */
static double share_below(double x) {
    return erfc(-x / sqrt(2)) / 2;
}

/* Pairs of draws must fill a grid evenly. With 255 degrees of freedom, chi-square is 255 give or take 23. */
TEST(draws_follow_their_distributions_and_are_independent) {
    enum { KINDS = 6 };
    static int counts[KINDS][BINS][BINS];
    draws *results = draw_on_device(11, 0, 0, 2 * COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const draws one = results[2 * i], next = results[2 * i + 1];
        const double points[KINDS][2] = {
            {one.uniform, next.uniform},
            {one.wide_uniform, next.wide_uniform},
            {share_below(one.normal), share_below(next.normal)},
            {share_below(one.wide_normal), share_below(next.wide_normal)},
            {share_below(one.pair.first), share_below(one.pair.second)},
            {share_below(one.wide_pair.first), share_below(one.wide_pair.second)}};
        for (int kind = 0; kind < KINDS; kind++)
            counts[kind][(int)(points[kind][0] * BINS)][(int)(points[kind][1] * BINS)]++;
    }
    const double expected = (double)COUNT / (BINS * BINS);
    for (int kind = 0; kind < KINDS; kind++) {
        double chi_square = 0;
        for (int row = 0; row < BINS; row++) {
            for (int column = 0; column < BINS; column++)
                chi_square += pow(counts[kind][row][column] - expected, 2) / expected;
        }
        assert_in_range(chi_square, 175, 335);
    }
    assert_ok(weft_free(test_queue, results));
}

TEST(the_extreme_bits_stay_inside_the_ranges) {
    assert_true(weft_uniform_from_bits(0) == 0x1p-24F && weft_uniform_from_bits(UINT32_MAX) == 1 - 0x1p-24F);
    assert_true(weft_uniform_from_bits_double(0, 0) == 0x1p-53);
    assert_true(weft_uniform_from_bits_double(UINT32_MAX, UINT32_MAX) == 1 - 0x1p-53);
    const weft_normal_pair farthest = weft_normals_from_bits(0, 0),
                           nearest = weft_normals_from_bits(UINT32_MAX, 0);
    assert_float_equal(hypotf(farthest.first, farthest.second), 6.66, 0.01);
    assert_true(hypotf(nearest.first, nearest.second) < 0.001F);
    const weft_normal_pair_double wide = weft_normals_from_bits_double((weft_random_bits){{0}});
    assert_true(fabs(hypot(wide.first, wide.second) - 8.57) < 0.01);
}

TEST_MAIN(cmocka_unit_test(philox_gives_its_known_answers),
          cmocka_unit_test(draws_have_the_bits_of_host_code),
          cmocka_unit_test(draws_follow_their_distributions_and_are_independent),
          cmocka_unit_test(the_extreme_bits_stay_inside_the_ranges))

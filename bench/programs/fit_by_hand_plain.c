/* The Kalman fit, vectorised by hand: a vector of tracks takes each step together. Their number is a multiple
 * of 16. */
#include "plain.h"

#ifdef __AVX2__
#include <immintrin.h>

#ifdef __AVX512F__
typedef __m512 real;
#define VECTOR(name) _mm512_##name
#define LOAD_HITS(at, hits) \
    _mm512_insertf32x8(_mm512_castps256_ps512(LOAD_TWO_HITS(at, hits)), LOAD_TWO_HITS((at) + 8, hits), 1)
#define KEEP_WHERE(mask, new_value, old_value) \
    _mm512_mask_mov_ps(old_value, _mm512_movepi32_mask((__m512i)(mask)), new_value)
#define ANY(mask) _mm512_movepi32_mask((__m512i)(mask))
#else
typedef __m256 real;
#define VECTOR(name) _mm256_##name
#define LOAD_HITS LOAD_TWO_HITS
#define KEEP_WHERE(mask, new_value, old_value) _mm256_blendv_ps(old_value, new_value, (__m256)(mask))
#define ANY(mask) _mm256_movemask_ps((__m256)(mask))
#endif

#define LOAD_TWO_HITS(at, hits) _mm256_loadu2_m128(&(hits)[(at)[4]].x, &(hits)[(at)[0]].x)
#define FMA VECTOR(fmadd_ps)
#define SQRT VECTOR(sqrt_ps)
#include "fit_arithmetic.h"

enum { WIDTH = sizeof(real) / sizeof(float) };
typedef int32_t indices __attribute__((vector_size(sizeof(real))));

/* Loads a hit for each track, and transposes them into x, y, z and the variance. */
BASELINE_FUNCTION void load_hits(real *fields, const hit *hits, indices wanted) {
    uint32_t at[WIDTH];
    real rows[4];
    memcpy(at, &wanted, sizeof at);
    UNROLLED(row, 4)
        rows[row] = LOAD_HITS(at + row, hits);
    const real xy_low = VECTOR(unpacklo_ps)(rows[0], rows[1]),
               xy_high = VECTOR(unpacklo_ps)(rows[2], rows[3]);
    const real zv_low = VECTOR(unpackhi_ps)(rows[0], rows[1]),
               zv_high = VECTOR(unpackhi_ps)(rows[2], rows[3]);
    fields[0] = VECTOR(shuffle_ps)(xy_low, xy_high, 0x44),
    fields[1] = VECTOR(shuffle_ps)(xy_low, xy_high, 0xEE);
    fields[2] = VECTOR(shuffle_ps)(zv_low, zv_high, 0x44),
    fields[3] = VECTOR(shuffle_ps)(zv_low, zv_high, 0xEE);
}

BASELINE_FUNCTION void fit_vector(real *state, const uint32_t *offsets, const hit *hits) {
    indices at, end;
    real fields[4], stepped[STATE_SIZE];
    memcpy(&at, offsets, sizeof at);
    memcpy(&end, offsets + 1, sizeof end);
    load_hits(fields, hits, at);
    start(state, fields[0], fields[1], fields[2]);
    for (indices has_more = at + 1 < end; ANY(has_more); has_more = at + 1 < end) {
        at -= has_more; /* a comparison that holds gives -1 */
        load_hits(fields, hits, at);
        UNROLLED(k, STATE_SIZE)
            stepped[k] = state[k];
        predict(stepped, fields[2]);
        update(stepped, fields[0], fields[1], fields[3]);
        UNROLLED(k, STATE_SIZE)
            state[k] = KEEP_WHERE(has_more, stepped[k], state[k]);
    }
}

PROGRAM(fit_by_hand) {
    const fit_problem given = *(const fit_problem *)problem;
    TIMED(NULL)
        for (int32_t first = 0; first < given.tracks; first += WIDTH) {
            real state[STATE_SIZE];
            fit_vector(state, given.offsets + first, given.hits);
            UNROLLED(k, FIT_RESULTS)
                VECTOR(storeu_ps)((float *)result + k * given.tracks + first, state[k]);
        }
}

#endif

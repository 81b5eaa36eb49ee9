#include "beam_check.h"

#include "tables.h"

#include <math.h>

/* Fewer precise tracks say too little, and more than the first thousand or two say nothing new. */
enum { LEAST_TRACKS = 50, MOST_TRACKS = 2000 };
static const double MOST_D0_ERROR = 0.15, WARNING_WIDTHS = 6; /* mm, and beam widths */

typedef struct beam_offset {
    double x, y;
    int tracks;
} beam_offset;

/* A beam at (x, y) gives its tracks d0 = y cos(phi) - x sin(phi). Those within `window` of that improve it.
 */
static beam_offset refit_offset(tracks_const_view tracks, beam_offset offset, double window) {
    double sin2 = 0, cos2 = 0, mixed = 0, by_sin = 0, by_cos = 0;
    offset.tracks = 0;
    for (uint64_t row = 0; row < weft_rows(tracks); row += weft_rows(tracks) / MOST_TRACKS + 1) {
        if (weft_at(tracks, var_d0, row) > MOST_D0_ERROR * MOST_D0_ERROR)
            continue;
        const double sine = sinf(weft_at(tracks, phi, row)), cosine = cosf(weft_at(tracks, phi, row));
        const double residual = weft_at(tracks, d0, row) - (offset.y * cosine - offset.x * sine);
        if (fabs(residual) > window)
            continue;
        sin2 += sine * sine;
        cos2 += cosine * cosine;
        mixed += sine * cosine;
        by_sin += sine * residual;
        by_cos += cosine * residual;
        offset.tracks++;
    }
    /* Tracks that all go one way, as those of a jet do, tell only one coordinate. */
    const double determinant = sin2 * cos2 - mixed * mixed;
    if (offset.tracks < LEAST_TRACKS || determinant < 0.1 * offset.tracks * offset.tracks)
        return (beam_offset){0};
    offset.x += (mixed * by_cos - cos2 * by_sin) / determinant;
    offset.y += (sin2 * by_cos - mixed * by_sin) / determinant;
    return offset;
}

static void check_across(track_warner warner, tracks_const_view tracks, vertex_cuts cuts) {
    const double wide = 5, narrow = 0.5;
    const beam_offset offset = refit_offset(tracks, refit_offset(tracks, (beam_offset){0}, wide), narrow);
    if (hypot(offset.x, offset.y) >
        WARNING_WIDTHS * fmax(cuts.beam_width, MOST_D0_ERROR / sqrt(offset.tracks)))
        track_give_warning(
            warner,
            "the tracks come from x = %.3f, y = %.3f mm, and vertices are looked for at %g, %g; set "
            "beam_x and beam_y, or raise beam_width",
            cuts.beam_x + offset.x, cuts.beam_y + offset.y, (double)cuts.beam_x, (double)cuts.beam_y);
}

static void check_along(track_warner warner, tracks_const_view tracks, vertex_cuts cuts) {
    const double low = cuts.first_z, high = low + VERTEX_BINS * (double)cuts.bin_width;
    uint64_t outside = 0;
    for (uint64_t row = 0; row < weft_rows(tracks); row++)
        outside += weft_at(tracks, z0, row) < low || weft_at(tracks, z0, row) > high;
    if (outside >= LEAST_TRACKS && 4 * outside > weft_rows(tracks))
        track_give_warning(
            warner,
            "%.0f%% of the tracks come from outside z = %g to %g mm, where vertices are looked for; "
            "set beam_z and beam_length",
            100.0 * (double)outside / (double)weft_rows(tracks), low, high);
}

static void check_precision(track_warner warner, tracks_const_view tracks, vertex_cuts cuts) {
    uint64_t precise = 0;
    for (uint64_t row = 0; row < weft_rows(tracks); row++)
        precise += weft_at(tracks, var_z0, row) < cuts.max_z_error * cuts.max_z_error;
    if (weft_rows(tracks) >= LEAST_TRACKS && 10 * precise < weft_rows(tracks))
        track_give_warning(warner,
                           "only %.0f%% of the tracks are precise enough to find vertices with; raise "
                           "vertex_max_z_error from %g mm",
                           100.0 * (double)precise / (double)weft_rows(tracks), (double)cuts.max_z_error);
}

void track_check_beam(track_warner warner, tracks_const_view tracks, vertex_cuts cuts) {
    check_across(warner, tracks, cuts);
    check_along(warner, tracks, cuts);
    check_precision(warner, tracks, cuts);
}

/* An event's vertices along the beam. */
#include "sections.h"

#include "plot.h"

#include <math.h>

enum { WIDTH = 1080, HEIGHT = 230 };

static void draw_vertices(const track_plot *plot, weft_track_vertices_const_view vertices,
                          const bool *is_paired) {
    for (uint64_t row = 0; row < weft_rows(vertices); row++) {
        const double z = weft_at(vertices, z, row);
        fprintf(plot->stream, "<path class=\"stem %s\" d=\"", is_paired && !is_paired[row] ? "fake" : "true");
        track_plot_step(plot, 'M', z, 0);
        track_plot_step(plot, 'L', z, weft_at(vertices, n_tracks, row));
        fprintf(plot->stream,
                "\"><title>vertex %u at z = %.3f mm: %u tracks, sum of pT^2 %.1f GeV^2</title></path>\n",
                weft_at(vertices, vertex_id, row), z, weft_at(vertices, n_tracks, row),
                (double)weft_at(vertices, sum_pt2, row));
    }
}

static void draw_missed_collisions(const track_plot *plot, const track_verdicts *verdicts) {
    fputs("<path class=\"missed\" d=\"", plot->stream);
    for (size_t i = 0; i < verdicts->missed_count; i++) {
        track_plot_step(plot, 'M', verdicts->missed_z[i], 0.8 * plot->y.low);
        track_plot_step(plot, 'L', verdicts->missed_z[i], 0.2 * plot->y.low);
    }
    fputs("\"/>\n", plot->stream);
}

void track_report_beam(FILE *stream, const track_sample *sample) {
    const weft_track_vertices_const_view vertices =
        weft_track_vertices_const_view_of(weft_track_result_table(sample->result, "vertices"));
    const track_verdicts *verdicts = &sample->verdicts;
    double reach = 1, most_tracks = 5;
    for (uint64_t row = 0; row < weft_rows(vertices); row++) {
        reach = fmax(reach, 1.05 * fabsf(weft_at(vertices, z, row)));
        most_tracks = fmax(most_tracks, weft_at(vertices, n_tracks, row));
    }
    for (size_t i = 0; i < verdicts->missed_count; i++)
        reach = fmax(reach, 1.05 * fabs(verdicts->missed_z[i]));
    const track_plot plot = {
        stream,
        "Vertices along the beam, in the event above",
        WIDTH,
        HEIGHT,
        {"z (mm)", -reach, reach, false},
        {"tracks", verdicts->tracks ? -0.08 * most_tracks : 0, 1.05 * most_tracks, false}};
    track_plot_begin(&plot);
    draw_vertices(&plot, vertices, verdicts->is_vertex_paired);
    draw_missed_collisions(&plot, verdicts);
    track_plot_end(&plot, verdicts->tracks
                              ? "Blue vertices match a collision, and orange ones are fake. The ticks "
                                "below 0 are collisions that were missed."
                              : "");
}

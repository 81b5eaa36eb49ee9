/* An event's points, and its seeds or tracks, seen from the side and along the beam. */
#include "sections.h"

#include "plot.h"
#include "support/escape.h"
#include "track/io/paths.h"
#include "track/score/origins.h"

#include <math.h>

/* More would only blacken the views and swell the page. */
enum { MOST_SEEDS = 2500, MOST_TRACKS = 500, MOST_POINTS = 8000, VIEW_HEIGHT = 380 };

typedef enum view { R_Z, X_Y } view;

typedef struct drawing {
    track_plot plot;
    view view;
    const track_sample *sample;
    weft_track_spacepoints_const_view points;
} drawing;

static double radius_of(weft_track_spacepoints_const_view points, uint64_t point) {
    return hypotf(weft_at(points, x, point), weft_at(points, y, point));
}

static void step_to_place(const drawing *drawing, char command, float x, float y, float z) {
    track_plot_step(&drawing->plot, command, drawing->view == R_Z ? z : x,
                    drawing->view == R_Z ? hypotf(x, y) : y);
}

static void step_to(const drawing *drawing, char command, uint64_t point) {
    const weft_track_spacepoints_const_view points = drawing->points;
    step_to_place(drawing, command, weft_at(points, x, point), weft_at(points, y, point),
                  weft_at(points, z, point));
}

static size_t stride_for(size_t count, size_t most) {
    return count > most ? (count + most - 1) / most : 1;
}

static void draw_points(const drawing *drawing) {
    FILE *stream = drawing->plot.stream;
    fputs("<path class=\"points\" d=\"", stream);
    for (size_t i = 0; i < weft_rows(drawing->points);
         i += stride_for(weft_rows(drawing->points), MOST_POINTS)) {
        step_to(drawing, 'M', i);
        fputs("h0", stream);
    }
    fputs("\"/>\n", stream);
}

static void draw_seeds(const drawing *drawing, bool draws_fakes) {
    const weft_track_seeds_const_view seeds =
        weft_track_seeds_const_view_of(weft_track_result_table(drawing->sample->result, "seeds"));
    const uint32_t *particles = drawing->sample->seed_particles;
    fprintf(drawing->plot.stream, "<path class=\"%s\" d=\"", draws_fakes ? "fake" : "true");
    for (size_t i = 0; i < weft_rows(seeds); i += stride_for(weft_rows(seeds), MOST_SEEDS)) {
        if ((particles && particles[i] == TRACK_NO_ROW) != draws_fakes)
            continue;
        step_to(drawing, 'M', track_find_spacepoint(drawing->points, weft_at(seeds, bottom, i)));
        step_to(drawing, 'L', track_find_spacepoint(drawing->points, weft_at(seeds, middle, i)));
        step_to(drawing, 'L', track_find_spacepoint(drawing->points, weft_at(seeds, top, i)));
    }
    fputs("\"/>\n", drawing->plot.stream);
}

/* Fakes are rare, so they are counted apart from the others, and as a rule all are drawn. */
static size_t count_tracks(const track_sample *sample, bool counts_fakes) {
    const size_t count = track_table_rows(weft_track_result_table(sample->result, "tracks"));
    size_t fakes = 0;
    for (size_t row = 0; sample->verdicts.tracks && row < count; row++)
        fakes += sample->verdicts.tracks[row].is_fake;
    return counts_fakes ? fakes : count - fakes;
}

/* Each is a line from hit to hit, which starts at the beam if the track belongs to a vertex. */
static void draw_tracks(const drawing *drawing, bool draws_fakes) {
    const track_verdict *verdicts = drawing->sample->verdicts.tracks;
    const weft_track_tracks_const_view tracks =
        weft_track_tracks_const_view_of(weft_track_result_table(drawing->sample->result, "tracks"));
    const weft_track_vertices_const_view vertices =
        weft_track_vertices_const_view_of(weft_track_result_table(drawing->sample->result, "vertices"));
    const size_t stride = stride_for(count_tracks(drawing->sample, draws_fakes), MOST_TRACKS);
    fprintf(drawing->plot.stream, "<path class=\"track %s\" d=\"", draws_fakes ? "fake" : "true");
    for (size_t row = 0, met = 0; row < weft_rows(tracks); row++) {
        if ((verdicts && verdicts[row].is_fake) != draws_fakes || met++ % stride != 0)
            continue;
        const uint32_t vertex = weft_at(tracks, vertex_id, row);
        if (vertex)
            step_to_place(drawing, 'M', weft_at(vertices, x, vertex - 1), weft_at(vertices, y, vertex - 1),
                          weft_at(vertices, z, vertex - 1));
        for (uint32_t hit = 0; hit < weft_count(tracks, spacepoints, row); hit++)
            step_to(drawing, hit || vertex ? 'L' : 'M', weft_value(tracks, spacepoints, row, hit));
    }
    fputs("\"/>\n", drawing->plot.stream);
}

static bool has_tracks(const track_sample *sample) {
    return weft_track_result_table(sample->result, "tracks");
}

static void draw_view(const drawing *drawing) {
    track_plot_begin(&drawing->plot);
    draw_points(drawing);
    /* The rarer kind goes on top. */
    if (has_tracks(drawing->sample)) {
        draw_tracks(drawing, false);
        draw_tracks(drawing, true);
    } else {
        draw_seeds(drawing, true);
        draw_seeds(drawing, false);
    }
    track_plot_end(&drawing->plot, "");
}

static void write_switch(FILE *stream, const char *name, const char *label) {
    fprintf(stream,
            "<input type=\"checkbox\" id=\"show-%s\" checked><label for=\"show-%s\" "
            "class=\"key-%s\">%s</label>\n",
            name, name, name, label);
}

static size_t count_drawn(size_t count, size_t most) {
    return (count + stride_for(count, most) - 1) / stride_for(count, most);
}

static void write_share(FILE *stream, size_t count, size_t most, const char *noun, const char *after) {
    fprintf(stream, "%zu of its %zu %s%s", count_drawn(count, most), count, noun, after);
}

static void write_heading(FILE *stream, const track_sample *sample, size_t point_count) {
    const bool has_truth = sample->record.truth;
    fprintf(stream, "<section><h2>%s of ", has_tracks(sample) ? "Tracks" : "Seeds");
    write_html_text(stream, track_event_name(sample->prefix));
    fputs("</h2>\n<p>Drawn are ", stream);
    const char *noun = has_tracks(sample) ? (has_truth ? "true tracks" : "tracks") : "seeds";
    const char *fake_noun = has_tracks(sample) ? "fake tracks" : "fake seeds";
    if (has_tracks(sample) && has_truth)
        write_share(stream, count_tracks(sample, true), MOST_TRACKS, fake_noun, ", ");
    if (has_tracks(sample))
        write_share(stream, count_tracks(sample, false), MOST_TRACKS, noun, " and ");
    else
        write_share(stream, track_table_rows(weft_track_result_table(sample->result, "seeds")), MOST_SEEDS,
                    noun, " and ");
    write_share(stream, point_count, MOST_POINTS, "spacepoints", ", taken evenly.</p>\n");
    write_switch(stream, "true", has_truth && !has_tracks(sample) ? "true seeds" : noun);
    if (has_truth)
        write_switch(stream, "fake", fake_noun);
    write_switch(stream, "points", "spacepoints");
}

void track_report_views(FILE *stream, const track_sample *sample) {
    const weft_track_spacepoints_const_view points =
        weft_track_spacepoints_const_view_of(weft_track_result_table(sample->result, "spacepoints"));
    const size_t point_count = weft_rows(points);
    double radius = 1, length = 1;
    for (size_t i = 0; i < point_count; i++) {
        radius = fmax(radius, 1.05 * radius_of(points, i));
        length = fmax(length, 1.05 * fabsf(weft_at(points, z, i)));
    }
    write_heading(stream, sample, point_count);
    fputs("<div class=\"figures\">\n", stream);
    const track_axis z = {"z (mm)", -length, length, false}, r = {"r (mm)", 0, radius, false};
    const track_axis x = {"x (mm)", -radius, radius, false}, y = {"y (mm)", -radius, radius, false};
    draw_view(&(drawing){{stream, "r-z view", 620, VIEW_HEIGHT, z, r}, R_Z, sample, points});
    draw_view(&(drawing){{stream, "x-y view", VIEW_HEIGHT, VIEW_HEIGHT, x, y}, X_Y, sample, points});
    fputs("</div></section>\n", stream);
}

/* An event's points, and its seeds or tracks, seen from the side and along the beam. */
#include "sections.h"

#include "plot.h"
#include "support/escape.h"
#include "track/io/paths.h"
#include "track/score/origins.h"

#include <math.h>

/* More would only blacken the views and swell the page. */
enum { MOST_SEEDS = 2500, MOST_POINTS = 8000, VIEW_HEIGHT = 380 };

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

static void step_to(const drawing *drawing, char command, uint64_t point) {
    const weft_track_spacepoints_const_view points = drawing->points;
    track_plot_step(&drawing->plot, command,
                    drawing->view == R_Z ? weft_at(points, z, point) : weft_at(points, x, point),
                    drawing->view == R_Z ? radius_of(points, point) : weft_at(points, y, point));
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

static bool is_fake(const track_sample *sample, size_t row) {
    return sample->particles && sample->particles[row] == TRACK_NO_ROW;
}

static void draw_seeds(const drawing *drawing, bool draws_fakes) {
    const weft_track_seeds_const_view seeds =
        weft_track_seeds_const_view_of(weft_track_result_table(drawing->sample->result, "seeds"));
    fprintf(drawing->plot.stream, "<path class=\"%s\" d=\"", draws_fakes ? "fake" : "true");
    for (size_t i = 0; i < weft_rows(seeds); i += stride_for(weft_rows(seeds), MOST_SEEDS)) {
        if (is_fake(drawing->sample, i) != draws_fakes)
            continue;
        step_to(drawing, 'M', track_find_spacepoint(drawing->points, weft_at(seeds, bottom, i)));
        step_to(drawing, 'L', track_find_spacepoint(drawing->points, weft_at(seeds, middle, i)));
        step_to(drawing, 'L', track_find_spacepoint(drawing->points, weft_at(seeds, top, i)));
    }
    fputs("\"/>\n", drawing->plot.stream);
}

static void draw_view(const drawing *drawing) {
    track_plot_begin(&drawing->plot);
    draw_points(drawing);
    draw_seeds(drawing, true);
    draw_seeds(drawing, false);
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

void track_report_views(FILE *stream, const track_sample *sample) {
    const weft_track_spacepoints_const_view points =
        weft_track_spacepoints_const_view_of(weft_track_result_table(sample->result, "spacepoints"));
    const size_t point_count = weft_rows(points),
                 seed_count = track_table_rows(weft_track_result_table(sample->result, "seeds"));
    double radius = 1, length = 1;
    for (size_t i = 0; i < point_count; i++) {
        radius = fmax(radius, 1.05 * radius_of(points, i));
        length = fmax(length, 1.05 * fabsf(weft_at(points, z, i)));
    }
    fputs("<section><h2>Seeds of ", stream);
    write_html_text(stream, track_event_name(sample->prefix));
    fprintf(stream,
            "</h2>\n<p>Drawn are %zu of its %zu seeds and %zu of its %zu spacepoints, taken evenly.</p>\n",
            count_drawn(seed_count, MOST_SEEDS), seed_count, count_drawn(point_count, MOST_POINTS),
            point_count);
    write_switch(stream, "true", sample->particles ? "true seeds" : "seeds");
    if (sample->particles)
        write_switch(stream, "fake", "fake seeds");
    write_switch(stream, "points", "spacepoints");
    fputs("<div class=\"figures\">\n", stream);
    const track_axis z = {"z (mm)", -length, length, false}, r = {"r (mm)", 0, radius, false};
    const track_axis x = {"x (mm)", -radius, radius, false}, y = {"y (mm)", -radius, radius, false};
    draw_view(&(drawing){{stream, "r-z view", 620, VIEW_HEIGHT, z, r}, R_Z, sample, points});
    draw_view(&(drawing){{stream, "x-y view", VIEW_HEIGHT, VIEW_HEIGHT, x, y}, X_Y, sample, points});
    fputs("</div></section>\n", stream);
}

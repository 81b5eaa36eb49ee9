#include "sections.h"

#include "plot.h"
#include "support/escape.h"
#include "track/base/array.h"

#include <math.h>
#include <stdlib.h>

/* More would only blacken the views and swell the page. */
enum { MOST_SEEDS = 2500, MOST_POINTS = 8000, VIEW_HEIGHT = 380 };

typedef enum view { R_Z, X_Y } view;

static double radius_of(const track_point *point) {
    return hypotf(point->x, point->y);
}

static void step_to(const track_plot *plot, view view, char command, const track_point *point) {
    track_plot_step(plot, command, view == R_Z ? point->z : point->x,
                    view == R_Z ? radius_of(point) : point->y);
}

static int compare_id(const void *id, const void *point) {
    return TRACK_COMPARE(*(const uint32_t *)id, ((const track_point *)point)->id);
}

static const track_point *find_point(const track_result *result, uint32_t id) {
    return bsearch(&id, result->points, result->point_count, sizeof *result->points, compare_id);
}

static size_t stride_for(size_t count, size_t most) {
    return count > most ? (count + most - 1) / most : 1;
}

static void draw_points(const track_plot *plot, view view, const track_result *result) {
    fputs("<path class=\"points\" d=\"", plot->stream);
    for (size_t i = 0; i < result->point_count; i += stride_for(result->point_count, MOST_POINTS)) {
        step_to(plot, view, 'M', &result->points[i]);
        fputs("h0", plot->stream);
    }
    fputs("\"/>\n", plot->stream);
}

static void draw_seeds(const track_plot *plot, view view, const track_sample *sample, bool draws_fakes) {
    const track_result *result = &sample->result;
    fprintf(plot->stream, "<path class=\"%s\" d=\"", draws_fakes ? "fake" : "true");
    for (size_t i = 0; i < result->seed_count; i += stride_for(result->seed_count, MOST_SEEDS)) {
        if ((sample->seed_is_true && !sample->seed_is_true[i]) != draws_fakes)
            continue;
        step_to(plot, view, 'M', find_point(result, result->seeds[i].bottom));
        step_to(plot, view, 'L', find_point(result, result->seeds[i].middle));
        step_to(plot, view, 'L', find_point(result, result->seeds[i].top));
    }
    fputs("\"/>\n", plot->stream);
}

static void draw_view(const track_plot *plot, view view, const track_sample *sample) {
    track_plot_begin(plot);
    draw_points(plot, view, &sample->result);
    draw_seeds(plot, view, sample, true);
    draw_seeds(plot, view, sample, false);
    track_plot_end(plot, "");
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
    const track_result *result = &sample->result;
    double radius = 1, length = 1;
    for (size_t i = 0; i < result->point_count; i++) {
        radius = fmax(radius, 1.05 * radius_of(&result->points[i]));
        length = fmax(length, 1.05 * fabsf(result->points[i].z));
    }
    fputs("<section><h2>Seeds of ", stream);
    write_html_text(stream, track_event_name(sample->prefix));
    fprintf(stream,
            "</h2>\n<p>Drawn are %zu of its %zu seeds and %zu of its %zu spacepoints, taken evenly.</p>\n",
            count_drawn(result->seed_count, MOST_SEEDS), result->seed_count,
            count_drawn(result->point_count, MOST_POINTS), result->point_count);
    write_switch(stream, "true", sample->seed_is_true ? "true seeds" : "seeds");
    if (sample->seed_is_true)
        write_switch(stream, "fake", "fake seeds");
    write_switch(stream, "points", "spacepoints");
    fputs("<div class=\"figures\">\n", stream);
    draw_view(&(track_plot){stream,
                            "r-z view",
                            620,
                            VIEW_HEIGHT,
                            {"z (mm)", -length, length, false},
                            {"r (mm)", 0, radius, false}},
              R_Z, sample);
    draw_view(&(track_plot){stream,
                            "x-y view",
                            VIEW_HEIGHT,
                            VIEW_HEIGHT,
                            {"x (mm)", -radius, radius, false},
                            {"y (mm)", -radius, radius, false}},
              X_Y, sample);
    fputs("</div></section>\n", stream);
}

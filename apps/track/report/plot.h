/** Plots as inline SVG, styled by the page. */
#ifndef TRACK_PLOT_H
#define TRACK_PLOT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct track_axis {
    const char *title;
    double low, high;
    bool is_logarithmic;
} track_axis;

typedef struct track_plot {
    FILE *stream;
    const char *title;
    int width, height; /* of the area inside the axes */
    track_axis x, y;
} track_plot;

/** Opens a figure and draws its axes. The titles are HTML, and the caption is plain text. */
void track_plot_begin(const track_plot *plot);
void track_plot_end(const track_plot *plot, const char *caption);

/** Writes a path command, such as 'M' or 'L', that goes to a point of the data. */
void track_plot_step(const track_plot *plot, char command, double x, double y);

/** A marker in a bin, with an error bar, and a tip for the pointer. */
void track_plot_marker(const track_plot *plot, const double bin[2], double y, const double error_bar[2],
                       const char *tip);

#endif

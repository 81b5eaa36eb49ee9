#include "plot.h"

#include "support/escape.h"

#include <math.h>

enum { LEFT = 58, RIGHT = 18, TOP = 10, BOTTOM = 46, TICK_SPACING = 50 };

static double fraction_along(const track_axis *axis, double value) {
    return axis->is_logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                : (value - axis->low) / (axis->high - axis->low);
}

static double x_of(const track_plot *plot, double x) {
    return plot->width * fraction_along(&plot->x, x);
}

static double y_of(const track_plot *plot, double y) {
    return plot->height * (1 - fraction_along(&plot->y, y));
}

/* The least of 1, 2 and 5 times a power of ten that is not below `value`. */
static double round_up(double value) {
    double power = pow(10, floor(log10(value))), digit = value / power - 1e-9;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void write_ticks(const track_plot *plot, const track_axis *axis) {
    bool is_x = axis == &plot->x;
    double step =
        round_up((axis->high - axis->low) * TICK_SPACING / (is_x ? plot->width : 1.3 * plot->height));
    double value = axis->is_logarithmic ? round_up(axis->low) : step * ceil(axis->low / step - 1e-9);
    while (value <= axis->high + 1e-9 * step) {
        double at = is_x ? x_of(plot, value) : y_of(plot, value),
               label = fabs(value) < 1e-6 * step ? 0 : value;
        if (is_x)
            fprintf(plot->stream,
                    "<path class=\"grid\" d=\"M%.1f 0v%d\"/><text x=\"%.1f\" y=\"%d\">%g</text>\n", at,
                    plot->height, at, plot->height + 17, label);
        else
            fprintf(
                plot->stream,
                "<path class=\"grid\" d=\"M0 %.1fh%d\"/><text class=\"left\" x=\"-7\" y=\"%.1f\">%g</text>\n",
                at, plot->width, at + 4, label);
        value = axis->is_logarithmic ? round_up(1.5 * value) : value + step;
    }
}

void track_plot_begin(const track_plot *plot) {
    int width = LEFT + plot->width + RIGHT;
    fprintf(plot->stream,
            "<figure style=\"flex:%d 1 %dpx;max-width:%dpx\"><h3>%s</h3>\n<svg role=\"img\" "
            "aria-label=\"%s\" viewBox=\"%d "
            "%d %d %d\">\n",
            width, width * 9 / 10, width * 5 / 4, plot->title, plot->title, -LEFT, -TOP, width,
            TOP + plot->height + BOTTOM);
    write_ticks(plot, &plot->x);
    write_ticks(plot, &plot->y);
    fprintf(plot->stream,
            "<text x=\"%d\" y=\"%d\">%s</text><text transform=\"translate(-44 %d) rotate(-90)\">%s</text>\n"
            "<rect class=\"frame\" width=\"%d\" height=\"%d\"/>\n",
            plot->width / 2, plot->height + 38, plot->x.title, plot->height / 2, plot->y.title, plot->width,
            plot->height);
}

void track_plot_end(const track_plot *plot, const char *caption) {
    fputs("</svg><figcaption>", plot->stream);
    write_html_text(plot->stream, caption);
    fputs("</figcaption></figure>\n", plot->stream);
}

void track_plot_step(const track_plot *plot, char command, double x, double y) {
    fprintf(plot->stream, "%c%.1f %.1f", command, x_of(plot, x), y_of(plot, y));
}

void track_plot_marker(const track_plot *plot, const double bin[2], double y, const double error_bar[2],
                       const char *tip) {
    double left = x_of(plot, bin[0]), right = x_of(plot, bin[1]), middle = (left + right) / 2;
    fprintf(plot->stream,
            "<g class=\"marker\"><title>%s</title><path d=\"M%.1f %.1fH%.1fM%.1f %.1fV%.1f\"/>"
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/></g>\n",
            tip, left, y_of(plot, y), right, middle, y_of(plot, error_bar[0]), y_of(plot, error_bar[1]),
            middle, y_of(plot, y));
}

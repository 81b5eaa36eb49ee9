/* The propagator against Runge-Kutta steps in double precision, and its Jacobian against their differences.
 */
#include "track/support.h"

#include "track/detector/survey.h"
#include "track/propagation/navigation.h"

static const track_solenoid uniform = {.field = 2}, reversed = {.field = -3.5};
static const track_solenoid coil = {
    .field = 2, .half_length = 2600, .radius = 1200, .x = -150, .y = 90, .z = -150};

/* A position and a momentum. The `charge` is 1 or -1. */
typedef struct particle {
    double x[3], p[3], charge;
} particle;

static double field_on_axis(const track_solenoid *solenoid, double z) {
    const double length = solenoid->half_length, radius = solenoid->radius;
    if (length == 0)
        return solenoid->field;
    return solenoid->field * hypot(length, radius) / (2 * length) *
           ((length - z) / hypot(length - z, radius) + (length + z) / hypot(length + z, radius));
}

/* The field near the axis, from differences of the field on it. */
static void field_at(double field[3], const track_solenoid *solenoid, const double x[3]) {
    const double dx = x[0] - solenoid->x, dy = x[1] - solenoid->y, r2 = dx * dx + dy * dy, h = 5;
    double b[5];
    for (int i = 0; i < 5; i++)
        b[i] = field_on_axis(solenoid, x[2] - solenoid->z + (i - 2) * h);
    const double first = (b[3] - b[1]) / (2 * h), second = (b[3] - 2 * b[2] + b[1]) / (h * h);
    const double third = (b[4] - 2 * b[3] + 2 * b[1] - b[0]) / (2 * h * h * h);
    field[0] = dx * (-first / 2 + r2 * third / 16);
    field[1] = dy * (-first / 2 + r2 * third / 16);
    field[2] = b[2] - r2 * second / 4;
}

/* `start`, moved by `path` at the rates that the Lorentz force gives at `at`. Paths are transverse. */
static particle moved(particle start, const particle *at, const track_solenoid *solenoid, double path) {
    const double step = path / hypot(at->p[0], at->p[1]);
    double field[3];
    field_at(field, solenoid, at->x);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        start.x[i] += step * at->p[i];
        start.p[i] += step * at->charge * 0.299792458e-3 * (at->p[j] * field[k] - at->p[k] * field[j]);
    }
    return start;
}

static particle integrate(particle at, const track_solenoid *solenoid, double path) {
    enum { STEPS = 20 };
    const double h = path / STEPS;
    for (int step = 0; step < STEPS; step++) {
        const particle second = moved(at, &at, solenoid, h / 2), third = moved(at, &second, solenoid, h / 2);
        const particle fourth = moved(at, &third, solenoid, h);
        particle next = moved(at, &at, solenoid, h / 6);
        next = moved(moved(next, &second, solenoid, h / 3), &third, solenoid, h / 3);
        at = moved(next, &fourth, solenoid, h / 6);
    }
    return at;
}

/* The particle whose five parameters differ from the trajectory's by `change`. */
static particle particle_near(const track_trajectory *at, const double change[TRACK_PARAMETERS]) {
    const double phi = atan2((double)at->sin_phi, (double)at->cos_phi) + change[TRACK_PHI];
    const double q_over_pt = at->q_over_pt + change[TRACK_Q_OVER_PT], pt = 1 / fabs(q_over_pt);
    return (particle){{at->x - change[TRACK_ACROSS] * at->sin_phi, at->y + change[TRACK_ACROSS] * at->cos_phi,
                       at->z + change[TRACK_Z]},
                      {pt * cos(phi), pt * sin(phi), pt * (at->slope + change[TRACK_SLOPE])},
                      copysign(1, q_over_pt)};
}

/* The inverse of that, for a particle that is first taken to the trajectory's plane. */
static void difference(double change[TRACK_PARAMETERS], const track_trajectory *at, particle other,
                       const track_solenoid *solenoid) {
    const double c = at->cos_phi, s = at->sin_phi;
    for (int round = 0; round < 2; round++)
        other = integrate(other, solenoid, (at->x - other.x[0]) * c + (at->y - other.x[1]) * s);
    const double pt = hypot(other.p[0], other.p[1]);
    change[TRACK_ACROSS] = (other.x[1] - at->y) * c - (other.x[0] - at->x) * s;
    change[TRACK_Z] = other.x[2] - at->z;
    change[TRACK_PHI] = atan2(other.p[1] * c - other.p[0] * s, other.p[0] * c + other.p[1] * s);
    change[TRACK_SLOPE] = other.p[2] / pt - at->slope;
    change[TRACK_Q_OVER_PT] = other.charge / pt - at->q_over_pt;
}

/* Steps such as those between layers: pixels and strips, barrel and discs, outwards and inwards. */
typedef struct step_case {
    float radius, z, slope, q_over_pt, path;
} step_case;

static const step_case steps[] = {{32, 10, 0.3F, 6.5F, 42},    {170, -80, -0.5F, -5, 110},
                                  {260, 0, 0, 5, 200},         {500, 300, 0.6F, -0.02F, 160},
                                  {820, 700, 0.9F, 1, 210},    {660, 500, 0.8F, -2, -180},
                                  {100, 1100, 11, 3, 18},      {400, 1500, 3.5F, -1.5F, 85},
                                  {600, -2150, -3.5F, 1, 115}, {700, 2950, 4, 0.5F, -100}};

static const track_field *tabulated(const track_solenoid *solenoid) {
    static track_field field;
    track_field_tabulate(&field, solenoid, 0, 0, 3000);
    return &field;
}

static track_trajectory start_of(const step_case *step, const track_field *field) {
    const float place = step->radius, heading = place + 0.2F; /* any azimuth will do */
    track_trajectory at = {step->radius * cosf(place),
                           step->radius * sinf(place),
                           step->z,
                           cosf(heading),
                           sinf(heading),
                           step->slope,
                           step->q_over_pt,
                           0};
    track_feel_field(&at, field);
    return at;
}

/* Errors are allowed as a `share` of what one pixel layer's scattering does, about 1.5 mrad at a pT of 1 GeV.
 */
static void compare_steps(const track_solenoid *solenoid, double share) {
    const track_field *field = tabulated(solenoid);
    for (const step_case *step = steps; step < steps + TRACK_COUNT_OF(steps); step++) {
        track_trajectory at = start_of(step, field);
        const particle expected =
            integrate(particle_near(&at, (double[TRACK_PARAMETERS]){0}), solenoid, step->path);
        (void)track_advance(&at, field, step->path);
        double error[TRACK_PARAMETERS];
        difference(error, &at, expected, solenoid);
        const double angle = share * 1.5e-3 * fabsf(step->q_over_pt) + 1e-6, secant = hypot(1, step->slope);
        const double distance = angle * fabsf(step->path) + 5e-4; /* and a float's rounding */
        assert_close(hypot(expected.x[0] - at.x, expected.x[1] - at.y), 0, 2 * distance);
        assert_close(error[TRACK_ACROSS], 0, distance);
        assert_close(error[TRACK_Z], 0, distance * secant);
        assert_close(error[TRACK_PHI], 0, angle);
        assert_close(error[TRACK_SLOPE], 0, angle * secant);
        assert_close(error[TRACK_Q_OVER_PT] / step->q_over_pt, 0, angle);
    }
}

TEST(a_step_in_a_uniform_field_is_exact) {
    compare_steps(&uniform, 0.002);
    compare_steps(&reversed, 0.002);
}

TEST(a_step_in_a_solenoid_errs_by_much_less_than_a_layer_scatters) {
    compare_steps(&coil, 0.2);
}

/* Each derivative is judged by its effect on a change of a typical size, as a `share` of the typical result.
 */
static void compare_jacobians(const track_solenoid *solenoid, double share) {
    const track_field *field = tabulated(solenoid);
    for (const step_case *step = steps; step < steps + TRACK_COUNT_OF(steps); step++) {
        const track_trajectory start = start_of(step, field);
        track_trajectory end = start;
        const track_jacobian jacobian = track_advance(&end, field, step->path);
        const double secant = hypot(1, step->slope), lever = 1e-3 * fabsf(step->path);
        const double size[TRACK_PARAMETERS] = {lever, lever * secant, 1e-3, 1e-3 * secant, 0.01};
        for (int column = 0; column < TRACK_PARAMETERS; column++) {
            double ends[2][TRACK_PARAMETERS];
            for (int side = 0; side < 2; side++) {
                double change[TRACK_PARAMETERS] = {0};
                change[column] = side ? size[column] : -size[column];
                difference(ends[side], &end, integrate(particle_near(&start, change), solenoid, step->path),
                           solenoid);
            }
            float before[TRACK_PARAMETERS] = {0}, after[TRACK_PARAMETERS];
            before[column] = (float)size[column];
            track_jacobian_apply(after, &jacobian, before);
            for (int row = 0; row < TRACK_PARAMETERS; row++)
                assert_close(after[row] / size[row], (ends[1][row] - ends[0][row]) / (2 * size[row]), share);
        }
    }
}

TEST(the_jacobian_in_a_uniform_field_is_that_of_differences) {
    compare_jacobians(&uniform, 1e-3);
    compare_jacobians(&reversed, 1e-3);
}

TEST(the_jacobian_in_a_solenoid_is_close_to_that_of_differences) {
    compare_jacobians(&coil, 0.15);
}

TEST(a_track_reaches_the_radii_within_its_circle_and_no_others) {
    const track_field *field = tabulated(&uniform);
    track_trajectory at = {.cos_phi = 1, .slope = 0.5F, .q_over_pt = 5}; /* its circle is 667 mm across */
    track_feel_field(&at, field);
    assert_true(track_path_to_radius(&at, 700) == TRACK_NEVER);
    static const float radii[] = {30, 260, 600, 400, 70};
    for (size_t i = 0; i < TRACK_COUNT_OF(radii); i++) {
        const float path = track_path_to_radius(&at, radii[i]);
        assert_true((path > 0) == (radii[i] > track_radius(&at)));
        assert_close(track_radius_after(&at, path), radii[i], 0.02);
        (void)track_advance(&at, field, path);
        assert_close(track_radius(&at), radii[i], 0.02);
    }
    (void)track_advance(&at, field, track_path_to_line(&at, 0, 0));
    assert_close(hypotf(track_radius(&at), at.z), 0, 0.05);
}

TEST_MAIN_NO_DEVICE(cmocka_unit_test(a_step_in_a_uniform_field_is_exact),
                    cmocka_unit_test(a_step_in_a_solenoid_errs_by_much_less_than_a_layer_scatters),
                    cmocka_unit_test(the_jacobian_in_a_uniform_field_is_that_of_differences),
                    cmocka_unit_test(the_jacobian_in_a_solenoid_is_close_to_that_of_differences),
                    cmocka_unit_test(a_track_reaches_the_radii_within_its_circle_and_no_others))

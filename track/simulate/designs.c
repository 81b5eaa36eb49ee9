/* The simulated detectors, in mm and tesla. */
#include "layout.h"

#define SENSOR(thickness, width, length, u_pitch, v_pitch)                                          \
    {                                                                                               \
        .half_thickness = (thickness), .half_u = (width), .half_v = (length), .pitch_u = (u_pitch), \
        .pitch_v = (v_pitch)                                                                        \
    }

/* clang-format off */
const track_design track_designs[TRACK_LAYOUTS] = {
    [TRACK_LARGE_LAYOUT] = {
        .field = 1.99724, .solenoid_half_length = 2600, .solenoid_radius = 1200,
        .systems = {
            {.backward_volume = 7, .radiation_lengths = 0.015,
             .barrel_sensor = SENSOR(0.15, 8.4, 36, 0.05, 0.05625),
             .barrel = {{32, 16, 0}, {72, 32, 0}, {116, 52, 0}, {172, 78, 0}},
             .modules_in_stave = 14, .stave_step = 69, .stave_tilt = 0.14,
             .disc_sensor = SENSOR(0.15, 0, 36, 0.05, 0.05625),
             .discs = {600, 700, 820, 960, 1100, 1300, 1500},
             .rings = {{66, 40, 8.4}, {140, 68, 8.4}}},
            {.backward_volume = 12, .radiation_lengths = 0.025,
             .barrel_sensor = SENSOR(0.25, 24, 54, 0.08, 1.2),
             .barrel = {{260, 40, 0}, {360, 56, 0}, {500, 78, 0}, {660, 102, 0}},
             .modules_in_stave = 21, .stave_step = 103, .stave_tilt = -0.15,
             .disc_sensor = SENSOR(0.25, 0, 78, 0.08, 1.2),
             .discs = {1220, 1500, 1800, 2150, 2550, 2950},
             .rings = {{318, 54, 24}, {470, 56, 32}, {622, 60, 40}}},
            {.backward_volume = 16, .radiation_lengths = 0.035,
             .barrel_sensor = SENSOR(0.35, 24, 54, 0.12, 10.8),
             .barrel = {{820, 120, 0}, {1020, 152, 0}},
             .modules_in_stave = 21, .stave_step = 103, .stave_tilt = -0.15,
             .disc_sensor = SENSOR(0.35, 0, 78, 0.12, 10.4),
             .discs = {1220, 1500, 1800, 2150, 2550, 2950},
             .rings = {{828, 48, 63}, {972, 50, 69}}}}},
    [TRACK_COMPACT_LAYOUT] = {
        .field = 3.5, .solenoid_half_length = 1900, .solenoid_radius = 750,
        .systems = {
            {.backward_volume = 1, .radiation_lengths = 0.01,
             .barrel_sensor = SENSOR(0.1, 6.4, 30, 0.025, 0.1),
             .barrel = {{25, 14, 0}, {50, 28, 0}, {85, 46, 0}, {130, 72, 0}, {185, 102, 0}},
             .modules_in_stave = 12, .stave_step = 58, .stave_tilt = -0.2,
             .disc_sensor = SENSOR(0.1, 0, 30, 0.025, 0.1),
             .discs = {420, 520, 650, 800, 1000, 1250},
             .rings = {{62, 48, 6.4}, {120, 76, 6.4}, {178, 104, 6.4}}},
            {.backward_volume = 21, .radiation_lengths = 0.02,
             .barrel_sensor = SENSOR(0.2, 30, 50, 0.06, 2),
             .barrel = {{290, 34, 0}, {400, 46, 0}, {530, 62, 0}},
             .modules_in_stave = 15, .stave_step = 96, .stave_tilt = 0.1,
             .disc_sensor = SENSOR(0.2, 0, 60, 0.06, 2),
             .discs = {850, 1050, 1300, 1600},
             .rings = {{285, 38, 30}, {395, 50, 30}, {505, 62, 30}}}}},
};
/* clang-format on */

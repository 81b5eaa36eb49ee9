#define RAMP_START 0

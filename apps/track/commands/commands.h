/** Each command prints its own errors, and returns the exit status. */
#ifndef TRACK_COMMANDS_H
#define TRACK_COMMANDS_H

#include "options.h"

enum { TRACK_EXIT_OK = 0, TRACK_EXIT_FAILED = 1, TRACK_EXIT_USAGE = 2, TRACK_EXIT_SIGNAL = 128 };

int track_command_run(const track_options *options);
int track_command_bench(const track_options *options);
int track_command_detector(const track_options *options);
int track_command_simulate(const track_options *options);

#endif

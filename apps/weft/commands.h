/* The commands of `weft`. Each gets its own name as argv[0], answers --help, and returns the exit status. */
#ifndef WEFT_APPS_COMMANDS_H
#define WEFT_APPS_COMMANDS_H

enum { EXIT_USAGE = 2 };

int command_cc(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_layouts(int argc, char **argv);
int command_profile(int argc, char **argv);

#endif

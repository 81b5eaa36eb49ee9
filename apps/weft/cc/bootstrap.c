/* `weft cc` as a program of its own. It does not link libweft, so it can compile libweft's kernels. */
#include "commands.h"

int main(int argc, char **argv) {
    return command_cc(argc, argv);
}

#include "twin.h"

#include "support/clock.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/device.h>

/* Holds the twin's end of the pair of sockets. */
#define SOCKET_VARIABLE "WEFT_BENCH_TWIN_SOCKET"

twin twin_start(const char *group, const char *case_name) {
    int ends[2];
    FILE *nowhere = fopen("/dev/null", "we");
    if (!nowhere || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0 ||
        fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0)
        bench_fail("cannot connect to a second process: %s", strerror(errno));
    char setting[64];
    (void)snprintf(setting, sizeof setting, SOCKET_VARIABLE "=%d", ends[1]);
    const char *const environment[] = {setting, "WEFT_TOOLS=", NULL};
    const char *const words[] = {"/proc/self/exe",
                                 group,
                                 "--device",
                                 weft_device_name(bench_device),
                                 "--case",
                                 case_name,
                                 bench_size(0, 1) ? "--quick" : NULL,
                                 NULL};
    const twin started = {
        process_start(words, &(process_options){.environment = environment, .output = nowhere}), ends[0]};
    if (started.process < 0)
        bench_fail("cannot start a second process: %s", strerror(errno));
    (void)fclose(nowhere);
    (void)close(ends[1]);
    return started;
}

double twin_time_call(const twin *other) {
    double seconds = 0;
    if (send(other->socket, "?", 1, MSG_NOSIGNAL) != 1 ||
        recv(other->socket, &seconds, sizeof seconds, 0) != sizeof seconds)
        bench_fail("the second process has stopped answering");
    return seconds;
}

void twin_stop(const twin *other) {
    (void)close(other->socket);
    if (process_wait(other->process) != 0)
        bench_fail("the second process failed");
}

bool twin_is_this_process(void) {
    return getenv(SOCKET_VARIABLE) != NULL;
}

void twin_serve(bench_function *function, void *context) {
    const char *setting = getenv(SOCKET_VARIABLE);
    const int socket = setting ? (int)strtol(setting, NULL, 10) : -1;
    for (char request; recv(socket, &request, 1, 0) == 1;) {
        const double start = monotonic_seconds();
        function(context);
        const double seconds = monotonic_seconds() - start;
        if (send(socket, &seconds, sizeof seconds, MSG_NOSIGNAL) != sizeof seconds)
            _Exit(EXIT_FAILURE);
    }
    _Exit(EXIT_SUCCESS);
}

/* What can be asked about the host. */
#include "../0.1/program.h"

#include <unistd.h>

static void run(void) {
    const uint32_t count = weft_host_cpu_count();
    EXPECT(count >= 1 && count <= sysconf(_SC_NPROCESSORS_ONLN));
}

/* `plant DEVICE NAME [correct]` runs one case, for trying other tools on it. With no arguments it lists them.
 */
#include "cases.h"

#include <string.h>

int main(int argc, char **argv) {
    for (const mistake_case *each = mistake_cases; each < mistake_cases + mistake_case_count; each++) {
        char report[REPORT_BYTES];
        if (argc < 3) {
            puts(each->name);
        } else if (strcmp(argv[2], each->name) == 0) {
            const weft_status status = mistake_case_run(each, argv[1], argc == 3, report);
            puts(status == WEFT_OK ? "no report" : report);
            return status != WEFT_OK;
        }
    }
    return argc < 3 ? 0 : 2;
}

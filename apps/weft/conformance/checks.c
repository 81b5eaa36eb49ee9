#include "conformance.h"

/* After a change to a check, `weft devices --test serial` prints its new checksum. */
const conformance_check conformance_checks[] = {
    {"atomics", check_atomics, 0xFB89DBEC, false},
    {"scopes", check_scopes, 0x52BA5E80, false},
    {"system scope", check_system_scope, 0x2E8F0133, true},
    {"64-bit atomics", check_wide_atomics, 0x4B6EBF03, true},
    {"collectives", check_collectives, 0xFB561BB5, false},
    {"float maths", check_float_maths, 0xDDC0C72B, false},
    {"double maths", check_double_maths, 0x18E1CE42, true},
    {"tables", check_tables, 0x98FAA6C7, false},
    {"events", check_events, 0x555EAA61, false},
    {"graphs", check_graphs, 0x57B08600, false},
    {"algorithms", check_algorithms, 0x598A82EC, false},
    {0},
};

/* The check target prints and reports faults as any CPU does. */
#include "../cpu/fault.h"

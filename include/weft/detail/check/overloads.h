/* The check target chooses functions by type as any CPU does. */
#include "../cpu/overloads.h"

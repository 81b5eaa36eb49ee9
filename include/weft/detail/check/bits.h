/* The check target works on bits as any CPU does. */
#include "../cpu/bits.h"

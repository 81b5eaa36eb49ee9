/* The check target does its maths as any CPU does. */
#include "../cpu/math.h"

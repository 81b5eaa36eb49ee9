#include "../cpu/hints.h"

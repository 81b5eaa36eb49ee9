#include "../cpu/loads.h"

#include "../lanes/ranges.h"

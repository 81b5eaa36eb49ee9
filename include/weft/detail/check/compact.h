#include "../lanes/scratch.h"

#include "../lanes/compact.h"

#include "../lanes/scratch.h"

#include "../lanes/collective.h"

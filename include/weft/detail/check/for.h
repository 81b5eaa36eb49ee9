#include "../lanes/for.h"

#include "../lanes/state.h"

#include "../lanes/row_groups.h"

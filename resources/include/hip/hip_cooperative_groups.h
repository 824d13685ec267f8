#include "../cooperative_groups.h"
#include "../cooperative_groups/reduce.h"
#include "../cooperative_groups/scan.h"

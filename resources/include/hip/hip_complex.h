#pragma once
#include "../lanescope/complex.h"

LANESCOPE_COMPLEX(hip)

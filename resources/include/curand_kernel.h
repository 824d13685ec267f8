#pragma once
#include "lanescope/random.h"

LANESCOPE_RANDOM(curand)

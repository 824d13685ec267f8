// The runtime API, which the makers share but for its prefix. It is read once for each prefix, with
// __API(Malloc) giving cudaMalloc or hipMalloc, and __MAKER choosing where they differ.
//
// Functions have C linkage and the makers' parameters, constants have their values, and CUDA's
// structures have CUDA 13's layout, so that one runtime can serve these headers and the SDK's.

// clang-format off: each needs those before it.
#include "errors.h"
#include "devices.h"
#include "streams.h"
#include "memory.h"
#include "arrays.h"
#include "launches.h"
#include "graphs.h"
// clang-format on

#undef __API
#undef __TYPED
#undef __MAKER

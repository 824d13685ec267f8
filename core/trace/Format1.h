// Reads the traces of release 0.1.0, whose records are positional. Nothing here may change.
#pragma once

#include "core/trace/Store.h"

namespace lanescope::trace::format1 {

/// As trace::decode(), for the same types.
template <typename T>
T decode(std::string_view bytes);

/// The same trace in the present format, with the same ids.
Store upgrade(const Store& old);

} // namespace lanescope::trace::format1

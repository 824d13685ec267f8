#pragma once

#include "core/protocol/Inquiry.h"

namespace lanescope::engine {

/// Confines the process, and reads the module from standard input. Throws std::runtime_error.
protocol::Accounts answer(const protocol::Inquiry& inquiry);

} // namespace lanescope::engine

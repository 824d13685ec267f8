// What our own LLVM knows by name.
#pragma once

#include "core/dump/Compiler.h"
#include "core/protocol/Protocol.h"

namespace lanescope::engine {

/// The passes that a pipeline takes with this triple, and its CPUs.
protocol::Catalog catalogOf(const std::string& triple);

dump::Compiler ownCompiler();

} // namespace lanescope::engine

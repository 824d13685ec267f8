#pragma once

#include "core/trace/Symbol.h"

#include <functional>

namespace lanescope::dump {

/// What a reader of dumps must be told by someone who has LLVM at hand.
struct Compiler {
  /// The version that made the dumps.
  unsigned major = 0;
  /// The name of a pass of the new pass manager. Unset, a pass goes by its class.
  std::function<std::string(const std::string& passClass, const std::string& triple)> nameOf;
  /// Unset, a CPU has no features.
  std::function<trace::Target(const std::string& triple, const std::string& cpu,
                              const std::string& features)>
      describe;
  /// The values of expressions in AMDGCN assembly, by its symbols. Unset, none is known.
  std::function<std::vector<std::optional<std::int64_t>>(
      std::string_view assembly, const std::vector<std::string>& expressions)>
      evaluate;
};

} // namespace lanescope::dump

#pragma once

#include "core/trace/Language.h"

#include <string>

namespace lanescope::plan {

/// A module as a compiler saved it on its way. It is shown, and nothing is run on it.
struct StageFile {
  /// Such as "ttgir" or "precodegen".
  std::string stage;
  /// Empty for the input's own bytes.
  std::string path;
  trace::Language language = trace::Language::Llvm;
};

} // namespace lanescope::plan

// Why a run of FileCheck failed, with like differences put together.
#pragma once

#include "core/checks/Checks.h"

namespace lanescope::checks {

struct Finding {
  struct Row {
    std::string function;
    /// Empty unless the row is about one.
    std::string attribute;
    std::string expected;
    std::string actual;
    /// Of the check.
    int line = 0;
  };

  /// Such as "30 functions gain amdgpu-no-cluster-id-x".
  std::string title;
  std::vector<Row> rows;
};

/// Drift of attributes first, and of each kind the commonest first. Empty unless a check failed.
std::vector<Finding> findings(const CheckRun& run);

} // namespace lanescope::checks

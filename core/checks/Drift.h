// The attributes that a test expects of each function, against those that it got. FileCheck stops
// at "#14 is not #9", so these are read from the checks whether it reached them or not.
#pragma once

#include "core/checks/Checks.h"

#include <map>

namespace lanescope::checks {

struct AttributeDifference {
  std::string function;
  std::string attribute;
  /// Unset where it is absent, and empty where it has no value.
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  /// Of the check that lists it.
  int line = 0;
};

std::vector<AttributeDifference> findDrift(const CheckRun& run);

/// What each `#[[ATTR1]]` of the checks, or each `#3` of the output, stands for. The keys are the
/// bare `ATTR1` and `3`.
using Groups = std::map<std::string, std::string>;
Groups expectedGroups(const CheckRun& run);
Groups actualGroups(const CheckRun& run);
/// The keys of the groups that a line names, in order.
std::vector<std::string> groupsIn(std::string_view line, const Groups& groups);

} // namespace lanescope::checks

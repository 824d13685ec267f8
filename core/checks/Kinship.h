// Puts the lines that have changed alike together, each group under a phrase such as "31 costs went
// from 1 to 0".
#pragma once

#include "core/checks/Findings.h"
#include "core/checks/Realignment.h"

namespace lanescope::checks {

/// `owners` has the function of each line of the output.
std::vector<Finding> groupChanges(std::span<const LineChange> changes,
                                  std::span<const std::string_view> owners);

/// Such as "3 checks fail: " and the complaint.
std::string titleOfFailures(const std::vector<Finding::Row>& rows, const std::string& complaint);
/// Such as "expected 7, got 1". Empty if no word differs.
std::string complaintOf(const Mismatch& mismatch);

} // namespace lanescope::checks

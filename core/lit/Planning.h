// Decides what to run, from a file's RUN lines and what the user asked for.
//
// A RUN line is somebody else's command. Unless the user trusts the file, a run that takes its
// pipeline or flags from one is confined by the kernel (core/sandbox/Confinement.h). That is the
// guarantee. Flags known to load code or write files are also left out, but only so that such a
// test still steps where it would otherwise stop at the refusal.
//
// An MLIR file can itself name passes, and flags for the vendor's tools. So its run is confined
// even without a RUN line, unless the user's own flags ask for what that would refuse.
#pragma once

#include "core/lit/RunLine.h"
#include "core/plan/Plan.h"

#include <filesystem>
#include <span>
#include <variant>

namespace lanescope::lit {

/// `file` stands in for `%s`, and its folder for `%S`.
std::variant<plan::Plan, plan::PlanError> makePlan(std::span<const RunLine> runs,
                                                   const plan::Request& request,
                                                   const std::filesystem::path& file,
                                                   plan::Tool tool = plan::Tool::Opt);

} // namespace lanescope::lit

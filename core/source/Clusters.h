// For NVPTX, clang 22 accepts __cluster_dims__ and then leaves it out of the IR. A launch needs it.
#pragma once

#include "core/launch/Job.h"
#include "core/plan/Plan.h"

#include <stop_token>

namespace lanescope::source {

/// Runs clang once more if the file has the word.
std::vector<launch::DeclaredCluster> declaredClusters(const plan::FrontEnd& source,
                                                      const plan::Request& request,
                                                      const std::stop_token& stop);

} // namespace lanescope::source

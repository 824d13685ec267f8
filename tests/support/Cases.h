#pragma once

#include <map>
#include <string>
#include <vector>

namespace lanescope::tests {

/// For each lattice case, the value of its functions after amdgpu-attributor.
inline std::vector<std::pair<const char*, std::map<std::string, std::string>>> latticeAnswers() {
  return {{"propagate-amdgpu-cluster-dims.ll",
           {{"fixed_cluster_dims_before_0", "2,2,2"},
            {"fixed_cluster_dims_1", "2,2,2"},
            {"no_cluster_dims_0", "none"},
            {"no_cluster_dims_1", "none"},
            {"non_fixed_cluster_dims", "variable"},
            {"unknown_cluster_dims", "unknown"},
            {"unknown_cluster_use", "unknown"},
            {"unknown_call_site", "unknown"}}},
          {"lattice-edges.ll",
           {{"below_orphan", "variable"},
            {"external_preset", "4,1,1"},
            {"below_external", "unknown"},
            {"internal_preset", "variable"},
            {"ping", "2,2,2"},
            {"pong", "2,2,2"},
            {"address_taken", "unknown"}}}};
}

} // namespace lanescope::tests

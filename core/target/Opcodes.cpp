#include "core/target/Opcodes.h"

#include <array>

namespace lanescope::target {

std::string sortOf(std::string_view mnemonic) {
  // The first that fits counts.
  constexpr std::array<std::pair<std::string_view, const char*>, 26> sorts{{
      {"v_mfma", "matrix"},
      {"v_smfmac", "matrix"},
      {"v_wmma", "matrix"},
      {"v_swmmac", "matrix"},
      {"v_", "vector ALU"},
      {"global_", "vector memory"},
      {"flat_", "vector memory"},
      {"buffer_", "vector memory"},
      {"tbuffer_", "vector memory"},
      {"image_", "vector memory"},
      {"scratch_", "scratch"},
      {"ds_", "shared memory"},
      {"s_load", "scalar memory"},
      {"s_buffer_", "scalar memory"},
      {"s_store", "scalar memory"},
      {"s_wait", "wait"},
      {"s_nop", "wait"},
      {"s_delay", "wait"},
      {"s_barrier", "barrier"},
      {"s_branch", "branch"},
      {"s_cbranch", "branch"},
      {"s_setpc", "branch"},
      {"s_swap", "branch"},
      {"s_set_pc", "branch"},
      {"s_endpgm", "branch"},
      {"s_", "scalar ALU"},
  }};
  for (const auto& [start, sort] : sorts)
    if (mnemonic.starts_with(start))
      return sort;
  return std::string(mnemonic.substr(0, mnemonic.find('.')));
}

} // namespace lanescope::target

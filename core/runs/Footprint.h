// Where one wave's access lies over sectors or banks, and why it costs what it does.
#pragma once

#include "core/runs/WaveHistory.h"

namespace lanescope::runs {

/// By the address of each sector or, in shared memory, of each word: the lanes that touch it.
std::map<std::uint64_t, Mask> piecesOf(const WaveAccess& access);

/// Whether it has conflicts, or takes more sectors than would hold its bytes.
bool isWasteful(const WaveAccess& access);
/// Such as "32 sectors" or "no bank conflict"; nothing for private memory.
std::string costOf(const WaveAccess& access);
/// Two or three sentences.
std::string explainCost(const WaveAccess& access);

} // namespace lanescope::runs

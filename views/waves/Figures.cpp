#include "views/waves/Figures.h"

#include <QLocale>

namespace lanescope::views {
namespace {

using launch::Launched;
using launch::MemoryCounts;
using Amount = std::optional<double>;

Amount ratio(std::uint64_t part, std::uint64_t whole) {
  return whole > 0 ? Amount(static_cast<double>(part) / whole) : std::nullopt;
}

template <auto Of>
Amount ofMemory(const Launched& launch) {
  return launch.counts.memory ? Amount(Of(*launch.counts.memory)) : std::nullopt;
}

QString spell(const launch::Dims& dims) {
  QString text = QString::number(dims[0]);
  for (int axis = 1; axis < (dims[2] > 1 ? 3 : dims[1] > 1 ? 2 : 1); ++axis)
    text += "×" + QString::number(dims[axis]);
  return text;
}

} // namespace

QString Figure::spell(const Launched& launch) const {
  const Amount amount = of(launch);
  return !amount ? "–"
                 : QLocale(QLocale::English)
                           .toString(*amount, 'f',
                                     *amount == std::floor(*amount) || *unit != 0 ? 0 : 1) +
                       unit;
}

std::span<const Figure> figures() {
  // clang-format off
  static constexpr std::array all{
      Figure{"Wave instructions", "Instr.", [](const Launched& of) -> Amount { return of.counts.waveInstructions; }},
      Figure{"Lane use", "Lanes", [](const Launched& of) {
        return ratio(100 * of.counts.laneInstructions, of.counts.waveInstructions * of.waveSize); }, "%", true},
      Figure{"Global requests", nullptr, ofMemory<[](const MemoryCounts& of) { return of.loads.requests + of.stores.requests; }>},
      Figure{"Sectors", "Sectors", ofMemory<[](const MemoryCounts& of) { return of.loads.sectors + of.stores.sectors; }>},
      Figure{"Sectors a load", nullptr, ofMemory<[](const MemoryCounts& of) { return ratio(of.loads.sectors, of.loads.requests); }>},
      Figure{"Sectors a store", nullptr, ofMemory<[](const MemoryCounts& of) { return ratio(of.stores.sectors, of.stores.requests); }>},
      Figure{"Shared accesses", nullptr, ofMemory<[](const MemoryCounts& of) { return of.sharedAccesses; }>},
      Figure{"Bank conflicts", "Confl.", ofMemory<[](const MemoryCounts& of) { return of.bankConflicts; }>}};
  // clang-format on
  return all;
}

QString describe(const launch::Shape& shape) {
  return spell(shape.grid) + (launch::volumeOf(shape.grid) == 1 ? " block of " : " blocks of ") +
         spell(shape.block) + (shape.cluster ? ", in clusters of " + spell(*shape.cluster) : "");
}

} // namespace lanescope::views

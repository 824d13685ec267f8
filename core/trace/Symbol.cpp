#include "core/trace/Symbol.h"

#include <algorithm>

namespace lanescope::trace {
namespace {

void addScaled(Totals& sum, const Totals& other, std::int64_t sign) {
  sum.instructions += sign * other.instructions;
  sum.divergentArguments += sign * other.divergentArguments;
  sum.divergentValues += sign * other.divergentValues;
  sum.divergentBranches += sign * other.divergentBranches;
  for (const CostKind kind : costKinds)
    sum.costs[kind] += sign * other.costs[kind];
}

} // namespace

const Attribute* AttributeSet::find(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

Totals& Totals::operator+=(const Totals& other) {
  addScaled(*this, other, 1);
  return *this;
}

Totals& Totals::operator-=(const Totals& other) {
  addScaled(*this, other, -1);
  return *this;
}

Totals difference(const Version* before, const Version* after) {
  Totals change = after ? after->totals : Totals();
  change -= before ? before->totals : Totals();
  if (before && after && !before->declaration && !after->declaration &&
      before->analysed != after->analysed)
    return {.instructions = change.instructions};
  return change;
}

Registers mostOf(Registers one, Registers other) {
  return {std::max(one.vgprs, other.vgprs), std::max(one.sgprs, other.sgprs),
          std::max(one.agprs, other.agprs)};
}

std::optional<Registers> peakOf(const Body& body) {
  std::optional<Registers> peak;
  for (const Instruction& each : body.instructions)
    if (each.live)
      peak = mostOf(peak.value_or(Registers()), *each.live);
  return peak;
}

} // namespace lanescope::trace

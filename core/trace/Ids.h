// Numbers that name things in a trace. Each kind is its own type, so that a lasting identity is
// never mistaken for a position or for the number that a printer happened to give.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace lanescope::trace {

template <typename Tag>
struct Id {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  constexpr Id() = default;
  constexpr explicit Id(std::size_t number) : value(static_cast<std::uint32_t>(number)) {}

  constexpr bool valid() const { return value != none; }
  auto operator<=>(const Id&) const = default;

  std::uint32_t value = none;
};

/// A position on the timeline. Step 0 is the input.
using StepIndex = Id<struct StepTag>;
using GroupId = Id<struct GroupTag>;
using ModuleId = Id<struct ModuleTag>;
/// A function, global or other top-level part of a module, through renames and rewrites.
using SymbolId = Id<struct SymbolTag>;
using VersionId = Id<struct VersionTag>;
/// An instruction, through renumbering, moves and replacement.
using InstructionId = Id<struct InstructionTag>;
using AttributeSetId = Id<struct AttributeSetTag>;
using StringId = Id<struct StringTag>;
using BlobId = Id<struct BlobTag>;
using FactId = Id<struct FactTag>;

/// The step before, or the input itself.
inline StepIndex stepBefore(StepIndex step) {
  return StepIndex(step.value == 0 ? 0 : step.value - 1);
}

} // namespace lanescope::trace

template <typename Tag>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation for our own type
struct std::hash<lanescope::trace::Id<Tag>> {
  std::size_t operator()(lanescope::trace::Id<Tag> id) const noexcept { return id.value; }
};

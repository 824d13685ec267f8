// Sets two runs side by side. They share no ids, so functions are paired by name and instructions
// by their text.
#pragma once

#include "core/diff/Alignment.h"

#include <variant>

namespace lanescope::diff {

struct Moment {
  const trace::Trace& trace;
  trace::StepIndex step;
};

struct Difference {
  enum class What : std::uint8_t { Function, Text, Attribute, Divergence, Cost };
  /// Nothing stands for what is absent.
  using Value = std::variant<std::monostate, bool, std::int64_t, std::string>;

  std::string function;
  What what = What::Function;
  /// The attribute, or the text of the instruction or argument.
  std::string subject;
  std::optional<trace::CostKind> kind;
  Value a;
  Value b;
};

std::string_view nameOf(Difference::What what);
/// One of its two values, in a word.
std::string spell(const Difference& difference, const Difference::Value& value);

/// Without identities, and with metadata numbered as it comes. Empty if there is no such function.
Listing comparableListing(Moment at, const std::string& function);

/// A fact that either run lacks is no difference.
std::vector<Difference> compareFunction(Moment a, Moment b, const std::string& function);
/// Those of the first run, and then those that only the second has.
std::vector<std::string> functionsOfEither(Moment a, Moment b);

/// The first two steps after which the runs' functions read differently, the target's own
/// attributes aside. Nothing if they never do.
std::optional<std::pair<trace::StepIndex, trace::StepIndex>> firstParting(const trace::Trace& a,
                                                                          const trace::Trace& b);

/// The step of another run that stands where this one does: the same run of the same pass if it has
/// that, and otherwise its last.
trace::StepIndex partnerOf(Moment at, const trace::Trace& other);

} // namespace lanescope::diff

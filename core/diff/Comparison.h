// Sets two runs side by side. They share no ids, so functions are paired by name and instructions
// by their text.
#pragma once

#include "core/diff/Alignment.h"
#include "core/text/Names.h"

#include <variant>

namespace lanescope::diff {

struct Moment {
  const trace::Trace& trace;
  trace::StepIndex step;
};

struct Difference {
  enum class What : std::uint8_t { Function, Text, Attribute, Divergence, Cost, Resource };
  /// Nothing stands for what is absent.
  using Value = std::variant<std::monostate, bool, std::int64_t, std::string>;

  std::string function;
  What what = What::Function;
  /// The attribute, the resource's key, or the text of the instruction or argument.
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

/// How many instructions of one sort each side has.
struct MixChange {
  std::string sort;
  std::int64_t a = 0;
  std::int64_t b = 0;
};

/// As align(), but lines of machine code that differ only in the numbers of their registers and
/// labels are the same.
std::vector<Row> alignRuns(const Listing& a, const Listing& b);

class Comparer {
public:
  Comparer(Moment a, Moment b) : a_(a), b_(b), inA_(a.trace, a.step), inB_(b.trace, b.step) {}
  /// Resources come first. A fact that either run lacks is no difference. `other` is the function
  /// on the second side, if that is not the same.
  std::vector<Difference> differencesOf(const std::string& function,
                                        const std::string& other = {}) const;
  std::vector<Difference> resourcesOf(const std::string& function,
                                      const std::string& other = {}) const;
  /// The sorts whose counts differ, the greatest change first.
  std::vector<MixChange> mixOf(const std::string& function, const std::string& other = {}) const;

private:
  Moment a_;
  Moment b_;
  text::Names inA_;
  text::Names inB_;
};

/// Those of the first run, and then those that only the second has.
std::vector<std::string> functionsOfEither(Moment a, Moment b);

/// The first two steps after which the runs' functions read differently, the target's own
/// attributes aside. Nothing if they never do.
std::optional<std::pair<trace::StepIndex, trace::StepIndex>> firstParting(const trace::Trace& a,
                                                                          const trace::Trace& b);

/// The first, and then each later step whose effect is not that of its partner: only one of them
/// changes something, or they change the size or the peak of registers by different amounts.
std::vector<std::pair<trace::StepIndex, trace::StepIndex>> partings(const trace::Trace& a,
                                                                    const trace::Trace& b);

/// The step of another run that stands where this one does: the same run of the same pass if it has
/// that, and otherwise its last.
trace::StepIndex partnerOf(Moment at, const trace::Trace& other);

} // namespace lanescope::diff

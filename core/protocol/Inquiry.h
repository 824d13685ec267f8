// Questions about one function that only LLVM can answer: what a cost depends on, and what keeps an
// optimisation from happening. The engine answers them by experiments on copies of the module.
#pragma once

#include "core/trace/Body.h"

#include <optional>
#include <string>
#include <vector>

namespace lanescope::protocol {

/// The module follows it, as text.
struct Inquiry {
  /// Among the module's functions.
  std::uint32_t function = 0;
  /// The instruction whose cost is to be explained.
  std::optional<trace::ValueIndex> cost;
  /// Each that is a loop's branch, a call, an alloca or a flat pointer gets its accounts.
  std::vector<trace::ValueIndex> missed;
  /// For functions that name none.
  std::string cpu;
  std::string features;
  /// Those of the run that set thresholds.
  std::vector<std::string> flags;
  /// The optimiser's, from 1 to 3.
  unsigned level = 2;
  /// Whether changes are to be suggested in the words of GPU source.
  bool forSource = false;
};

/// A function of the module, or one of its values.
struct Mention {
  bool operator==(const Mention&) const = default;

  std::uint32_t function = 0;
  std::optional<trace::ValueIndex> value;
};

/// Text, or else a mention.
struct Words {
  std::string text;
  std::optional<Mention> mention;
  bool strong = false;
};

struct Sentence {
  std::vector<Words> words;
  /// It is background, and no reason.
  bool aside = false;
};

struct Account {
  enum class Topic : std::uint8_t {
    Cost,
    Unrolling,
    Vectorising,
    Inlining,
    Promotion,
    AddressSpace
  };
  enum class Verdict : std::uint8_t {
    /// We do not know what is in the way.
    Unknown,
    Blocked,
    /// Nothing is in the way: the pass does it if it runs here.
    Possible
  };

  Topic topic = Topic::Cost;
  trace::ValueIndex subject = 0;
  Verdict verdict = Verdict::Unknown;
  std::vector<Sentence> sentences;
  /// What is in the way, or what the cost depends on.
  std::vector<Mention> because;
  /// A change that let it happen on a copy; or nothing.
  std::string remedy;
  /// For a cost: as our own LLVM has it.
  trace::PerCostKind<trace::Cost> costs;
};

struct Accounts {
  std::vector<Account> all;
};

std::string encode(const Accounts& accounts);
/// Throws std::runtime_error.
Accounts decodeAccounts(std::string_view bytes);

} // namespace lanescope::protocol

// Writes an account: its sentences, what is in the way, and the change that was found to help.
#pragma once

#include "core/engine/inquiry/Lab.h"

namespace lanescope::engine {

/// Named in a sentence, and listed among the account's reasons.
struct Culprit {
  const llvm::Value* value;
};

struct Strong {
  std::string text;
};

/// A change that may let an optimisation happen, as the user would make it.
struct Remedy {
  std::string inIr;
  std::string inSource;
  std::function<void(Trial&)> apply;
};

Remedy both(const Remedy& first, const Remedy& second);

/// Runs a pass on a copy. If that does what is wanted, it says what, in a few words.
using Attempt = llvm::function_ref<std::optional<std::string>(Trial&)>;

class Teller {
public:
  using Verdict = protocol::Account::Verdict;

  Teller(const Lab& lab, protocol::Account::Topic topic, const llvm::Value& subject);

  /// Each of these starts a sentence.
  Teller& say();
  Teller& aside();
  Teller& blocked();
  Teller& possible();
  /// Says that we do not know, unless a reason has been given.
  void orUnknown();

  Teller& operator<<(llvm::StringRef text);
  Teller& operator<<(std::int64_t number) { return *this << std::to_string(number); }
  Teller& operator<<(const Strong& strong);
  Teller& operator<<(const llvm::Type& type);
  Teller& operator<<(const llvm::Value& value);
  Teller& operator<<(Culprit culprit);

  /// Tries the pass on a copy with no change. If that works, says so and returns true.
  bool tellIfPossible(llvm::StringRef pass, Attempt attempt);
  /// Tries each on a copy, and tells the first that works.
  void offer(llvm::ArrayRef<Remedy> remedies, Attempt attempt);

  protocol::Account account;

private:
  const Lab& lab_;
};

/// For a function that is `optnone`: says so, and returns true.
bool tellIfUnoptimised(const llvm::Function& function, Teller& teller);

} // namespace lanescope::engine

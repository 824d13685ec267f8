// A trace for another thread to read, while its owner goes on appending and never waits.
//
// A trace that has ended is lent as it is. For one that still grows, the reader gets a replica: a
// second index over the same store, which it brings up to where the trace was at the loan. Replicas
// are used again by later loans, and go when the run ends.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::trace {

class Loan {
public:
  /// On the owner's thread. It takes no time.
  explicit Loan(std::shared_ptr<const Trace> trace);
  ~Loan();
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  /// On any thread. Nothing that points into it may outlive the loan.
  const Trace& trace() const;

private:
  std::shared_ptr<const Trace> original_;
  std::shared_ptr<Trace::Replica> replica_;
};

} // namespace lanescope::trace

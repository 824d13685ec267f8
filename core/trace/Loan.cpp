#include "core/trace/Loan.h"

#include <algorithm>

namespace lanescope::trace {

struct Trace::Replica {
  explicit Replica(Store store) : trace(Behind(), std::move(store)) {}

  Trace trace;
  /// How many batches it is to have. This changes only while nobody has it.
  std::size_t batches = 0;
  std::atomic<int> loans = 0;
  std::mutex catchingUp;
};

Loan::Loan(std::shared_ptr<const Trace> trace) {
  if (trace->outcome() != Outcome::Running) {
    original_ = std::move(trace);
    return;
  }
  auto& replicas = trace->replicas_;
  auto found = std::ranges::find(replicas, trace->batches_, &Trace::Replica::batches);
  if (found == replicas.end())
    found = std::ranges::find_if(replicas, [](const auto& each) { return each->loans == 0; });
  replica_ = found != replicas.end()
                 ? *found
                 : replicas.emplace_back(std::make_shared<Trace::Replica>(trace->store_));
  if (replica_->loans++ == 0)
    replica_->batches = trace->batches_;
}

Loan::~Loan() {
  if (replica_)
    --replica_->loans;
}

const Trace& Loan::trace() const {
  if (original_)
    return *original_;
  const std::scoped_lock lock(replica_->catchingUp);
  replica_->trace.catchUp(replica_->batches);
  return replica_->trace;
}

} // namespace lanescope::trace

// Turns a symbol as it is now into a version in the trace. Text that has been seen before gets the
// version that it got then, and is not analysed again.
#pragma once

#include "core/engine/llvm/Analyses.h"
#include "core/engine/llvm/Definitions.h"

namespace lanescope::engine {

struct Snapshot {
  trace::VersionId version;
  Shape shape;
};

class Snapshots {
public:
  Snapshots(const llvm::Module& module, trace::Writer& writer, Transcript& transcript,
            std::unique_ptr<llvm::TargetMachine> machine, const SymbolOf& symbolOf);

  Definitions& definitions() { return definitions_; }
  Analyses& analyses() { return analyses_; }
  Snapshot ofHeader();
  Snapshot of(const llvm::NamedMDNode& list);
  Snapshot of(llvm::GlobalValue& global, const Uses& uses);

private:
  /// `describe` runs only if the body is new. `used` are the symbols that its text names.
  Snapshot store(trace::Body body, llvm::ArrayRef<trace::SymbolId> used,
                 llvm::function_ref<trace::Version(trace::Body&)> describe);

  trace::Writer& writer_;
  SymbolOf symbolOf_;
  Printer printer_;
  Definitions definitions_;
  Analyses analyses_;
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, trace::VersionId> versions_;
};

} // namespace lanescope::engine

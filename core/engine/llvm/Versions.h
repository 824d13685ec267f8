// Turns a symbol as it is now into a version in the trace. Text that has been seen before gets the
// version that it got then, and is not analysed again.
#pragma once

#include "core/engine/llvm/Analyses.h"
#include "core/engine/llvm/Definitions.h"

namespace lanescope::engine {

/// How much is recorded of a function; see core/trace/Draft.h.
enum class Detail : std::uint8_t { Whole, Draft };

struct StoredVersion {
  trace::VersionId version;
  Shape shape;
  bool draft = false;
};

class Versions {
public:
  Versions(const llvm::Module& module, trace::Writer& writer, Transcript& transcript,
           std::unique_ptr<llvm::TargetMachine> machine, const SymbolOf& symbolOf);

  Definitions& definitions() { return definitions_; }
  Analyses& analyses() { return analyses_; }
  void forgetText() { printer_.forgetText(); }
  /// Of a version that of() gave for a function.
  const trace::Version& described(trace::VersionId id) const { return functions_.at(id); }

  StoredVersion ofHeader();
  StoredVersion of(const llvm::NamedMDNode& list);
  /// `blocks` are the fingerprints of its blocks. A draft that is asked for whole becomes so.
  StoredVersion of(llvm::GlobalValue& global, const Uses& uses, llvm::ArrayRef<Fingerprint> blocks,
                   Detail detail);

private:
  /// `describe` runs only if the body is new. `used` are the symbols that its text names.
  StoredVersion store(trace::Body body, llvm::ArrayRef<trace::SymbolId> used,
                      llvm::function_ref<trace::Version(trace::Body&)> describe,
                      Detail detail = Detail::Whole);
  trace::BlobId attachDraft(trace::Body body);

  trace::Writer& writer_;
  SymbolOf symbolOf_;
  Printer printer_;
  Definitions definitions_;
  Analyses analyses_;
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, trace::VersionId> versions_;
  std::unordered_map<trace::VersionId, trace::Version> functions_;
  /// The body of each version that is still a draft.
  llvm::DenseMap<std::uint32_t, trace::BlobId> drafts_;
  /// The last draft whose text was stored whole.
  trace::BlobId base_;
  std::string baseText_;
};

} // namespace lanescope::engine

// A trace grows by batches. The same bytes travel from a recorder to the window and lie in the
// store, so a trace that is cut short is still a trace.
#pragma once

#include "core/trace/Fact.h"
#include "core/trace/Step.h"
#include "core/trace/Symbol.h"

namespace lanescope::trace {

/// The line of GPU source of each instruction that a function has in the input; 0 for none.
struct SourceLines {
  std::string function;
  std::vector<std::uint32_t> lines;
  /// Where its definition starts.
  std::uint32_t first = 0;
};

/// What was run, and on what.
struct Origin {
  std::string inputName;
  /// Empty for a binary input.
  std::string inputText;
  /// The shell command that does the same.
  std::string command;
  /// Whether the text is HIP, CUDA or OpenCL C, of which clang made the module.
  bool gpuSource = false;
  std::vector<SourceLines> sourceLines;
  /// The functions of that module which come from a system header or a library.
  std::vector<std::string> helpers;
};

/// A version of LLVM. All zero where it is not known.
struct Release {
  /// Of text that starts like "19.1.7".
  static Release parse(std::string_view text);
  bool known() const { return major > 0; }
  auto operator<=>(const Release&) const = default;

  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
};

struct Compiler {
  /// For people, such as "LLVM 22.1.8, built in".
  std::string name;
  Release release;
};

/// Says that a blob holds notes for a step.
struct NoteIndex {
  StepIndex step;
  BlobId blob;
  std::uint32_t remarks = 0;
  bool output = false;
};

/// Tables that are indexed by id list their new rows in id order.
struct Batch {
  std::optional<Origin> origin;
  std::optional<Compiler> compiler;
  std::vector<std::string> strings;
  std::vector<Module> modules;
  std::vector<AttributeSet> attributeSets;
  std::vector<Definition> definitions;
  std::vector<Version> versions;
  std::vector<Reanalysis> reanalyses;
  std::vector<Group> groups;
  std::vector<Step> steps;
  /// Mostly for this batch's steps, but a pass manager's clean-up adds to an earlier one.
  std::vector<Change> changes;
  std::vector<Resolution> resolutions;
  std::vector<Derivation> derivations;
  std::vector<Checkpoint> checkpoints;
  std::vector<Chunk> chunks;
  std::vector<NoteIndex> notes;
  std::vector<Diagnostic> diagnostics;
  std::vector<Fact> facts;
  std::optional<Activity> running;
  /// An earlier step that has proved to have left broken IR.
  StepIndex failedStep;
  /// The text that the tool itself wrote as its result.
  BlobId result;
  /// A trace that has ended stays so.
  Outcome outcome = Outcome::Running;
};

struct Blob {
  BlobId id;
  std::string bytes;
};

/// An encoded batch, with the blobs that it is the first to name.
struct Packet {
  std::string batch;
  std::vector<Blob> blobs;
  /// The values of the batch's facts, in its order.
  std::vector<std::string> facts;
};

} // namespace lanescope::trace

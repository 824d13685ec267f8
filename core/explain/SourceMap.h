// Ties instructions at any step to the lines of GPU source that they were compiled from.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"

#include <map>
#include <set>
#include <unordered_map>

namespace lanescope::explain {

class SourceMap {
public:
  /// Empty unless the run is of GPU source.
  explicit SourceMap(const trace::Trace& trace);

  /// From 1; 0 if it is not known.
  int lineOf(trace::InstructionId instruction) const;
  /// The same or, for other input, the line that its debug info gives.
  int lineOf(trace::InstructionId instruction, const trace::Instruction& facts) const;
  /// The variable that the instruction is, reads or gives a value to; or nothing.
  std::string variableOf(trace::InstructionId instruction) const;
  /// For a sentence: `text` is a value's name or an instruction, which for GPU source comes second,
  /// as in "sum on line 7 (%add)". The id is not valid for an argument.
  std::string spell(const std::string& text, trace::InstructionId instruction) const;
  /// The line that declares a local variable of the function; 0 if there is none.
  int declarationOf(const std::string& function, const std::string& variable) const;
  /// Whether the line only closes a block. Its jump or return is no cost of that line.
  bool onlyCloses(int line) const { return closers_.contains(line); }
  /// In program order.
  std::vector<trace::InstructionId> instructionsOf(int line, Snapshot at) const;

  struct LineFacts {
    int instructions = 0;
    /// Divergent if any of its instructions is.
    trace::Uniformity uniformity = trace::Uniformity::Unknown;
    /// Whether any is divergent by more than LLVM's caution.
    bool lanesMayDiffer = false;
    std::int64_t throughput = 0;
    /// In machine code: the most that are live at any of them, and how many are spills or reloads.
    std::optional<trace::Registers> live;
    int spills = 0;
  };
  /// Over all functions. In the back end, divergence and cost are those of the optimiser's last
  /// step. A line that has lost all its code is listed, with no instructions. It remembers each
  /// function's share for the next call, so only one thread may ask.
  std::map<int, LineFacts> factsAt(trace::StepIndex step) const;

  /// The step that took the last instruction of a line that has none at `step`, and where from. Not
  /// valid if it never had any.
  Link removalOf(int line, trace::StepIndex step) const;

private:
  struct Tallied {
    /// The version, its identities, and whether it was analysed.
    using Source = std::tuple<trace::VersionId, trace::BlobId, bool>;
    std::optional<Source> source;
    std::map<int, LineFacts> lines;
  };

  const std::map<int, LineFacts>& factsOf(Snapshot at, bool backEnd) const;
  void findVariables(const std::string& function, const trace::Body& body,
                     std::span<const trace::InstructionId> ids,
                     std::span<const std::uint32_t> lines);

  const trace::Trace& trace_;
  std::unordered_map<trace::InstructionId, int> lines_;
  std::unordered_map<trace::InstructionId, std::string> variables_;
  std::map<std::pair<std::string, std::string>, int> declarations_;
  std::set<int> closers_;
  std::set<int> linesWithCode_;
  /// By function, and whether it is in the back end.
  mutable std::map<std::pair<trace::SymbolId, bool>, Tallied> tallied_;
};

/// Passes add to the name that clang gave a value: `%sums.sroa.4` is a part of `sums`.
std::string variableIn(std::string_view name);

} // namespace lanescope::explain

// What a launch did at each instruction, source line and function of one step.
#pragma once

#include "core/runs/Execution.h"

namespace lanescope::runs {

/// What code can be coloured by.
enum class Measure : std::uint8_t { Executions, LaneUse, Sectors, Conflicts, Cost };

struct MeasureText {
  Measure measure;
  /// For the command line.
  const char* key;
  const char* name;
  const char* heading;
  const char* meaning;
};

std::span<const MeasureText> measures();
const MeasureText& textOf(Measure measure);

/// Of one instruction, or the sum of several.
struct Tally {
  Tally& operator+=(const Tally& other);

  launch::Counts counts;
  /// Of the instruction that ran most often.
  std::uint64_t executions = 0;
  /// Executions times LLVM's cost in throughput.
  std::uint64_t cost = 0;
  bool differed = false;
};

class Profile {
public:
  enum class Level : std::uint8_t { Instruction, Line, Block, Function };

  /// The launch ran at that step.
  Profile(Launch launch, const trace::Trace& trace, trace::StepIndex step);

  const Launch& launch() const { return launch_; }
  trace::StepIndex step() const { return step_; }

  // These give null for what did not run.
  const Tally* ofInstruction(trace::InstructionId instruction) const;
  const Tally* ofLine(int line) const;
  const Tally* ofBlock(trace::InstructionId first) const;
  const Tally* ofFunction(trace::SymbolId function) const;

  /// One that is at that instruction or has it as its other place; or null.
  const launch::Finding* findingAt(trace::InstructionId instruction) const;
  const launch::Finding* findingAt(int line) const;

  /// Nothing where the measure does not apply. Lane use is from 0 to 1.
  std::optional<double> amountOf(const Tally& tally, Measure measure) const;
  /// From 0 to 1: how much it deserves a look, beside others of its level.
  double heatOf(const Tally& tally, Measure measure, Level level) const;

private:
  Launch launch_;
  trace::StepIndex step_;
  std::unordered_map<trace::InstructionId, Tally> instructions_;
  std::map<int, Tally> lines_;
  std::unordered_map<trace::InstructionId, Tally> blocks_;
  std::map<trace::SymbolId, Tally> functions_;
  /// Among the launch's.
  std::unordered_map<trace::InstructionId, std::size_t> findings_;
  std::map<std::pair<Level, Measure>, double> greatest_;
};

} // namespace lanescope::runs

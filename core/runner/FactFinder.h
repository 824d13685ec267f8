// Steps that were read from dumps come without divergence and costs. This asks the toolchain that
// made them, a step at a time, and adds the answers to the trace.
#pragma once

#include "core/dump/Facts.h"
#include "core/input/Input.h"
#include "core/lit/Plan.h"
#include "core/trace/Trace.h"

#include <functional>
#include <unordered_set>

namespace lanescope::runner {

class FactFinder {
public:
  /// Runs the tools, on any thread, and gives what is to be added.
  using Errand = std::function<trace::Packet(const std::stop_token&)>;

  FactFinder(std::shared_ptr<trace::Trace> trace, lit::Plan plan, input::Input input);

  /// For the functions at the step that have not been asked about; empty if there are none.
  Errand errandFor(trace::StepIndex step);
  /// For the first step that has any such functions.
  Errand nextErrand();
  void add(const trace::Packet& packet) { trace_->append(packet); }

  /// Both block.
  void find(trace::StepIndex step, const std::stop_token& stop);
  void findAll(const std::stop_token& stop);

private:
  Errand machineErrand(trace::StepIndex step, std::vector<dump::Analysed> functions) const;

  std::shared_ptr<trace::Trace> trace_;
  lit::Plan plan_;
  input::Input input_;
  std::unordered_set<trace::VersionId> asked_;
  trace::StepIndex next_{0};
};

/// The functions that a step of LLVM IR defines, with their costs and divergence as a toolchain
/// gives them for another CPU. The result runs on any thread, and throws std::runtime_error.
std::function<std::vector<dump::Analysed>(const std::stop_token&)>
askForCpu(const trace::Trace& trace, trace::StepIndex step, const toolchain::Toolchain& toolchain,
          const std::string& cpu);

} // namespace lanescope::runner

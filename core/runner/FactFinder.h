// Steps that were read from dumps come without divergence and costs. This asks the toolchain that
// made them, a step at a time, and adds the answers to the trace. It does the same for drafts, with
// our own engine, and asks ptxas for the resources of PTX.
#pragma once

#include "core/dump/Facts.h"
#include "core/input/Input.h"
#include "core/plan/Plan.h"
#include "core/trace/Trace.h"

#include <functional>
#include <unordered_set>

namespace lanescope::runner {

class FactFinder {
public:
  /// Runs the tools, on any thread, and gives what is to be added.
  using Query = std::function<trace::Packet(const std::stop_token&)>;

  FactFinder(std::shared_ptr<trace::Trace> trace, plan::Plan plan, input::Input input);

  /// The steps from `first` on are those of another compiler.
  void addStage(trace::StepIndex first, plan::Plan plan, input::Input input);

  /// For the functions at the step that have not been asked about; empty if there are none.
  Query queryFor(trace::StepIndex step);
  /// For the first step of dumps that has any such functions. Drafts are too many for that, and
  /// ptxas too slow.
  Query nextQuery();
  /// For the resources of the module that the step is in, if that ends as PTX.
  Query ptxQuery(trace::StepIndex step);
  void add(const trace::Packet& packet) { trace_->append(packet); }

  /// Both block.
  void find(trace::StepIndex step, const std::stop_token& stop);
  void findAll(const std::stop_token& stop);

private:
  struct Stage {
    trace::StepIndex first;
    plan::Plan plan;
    input::Input input;
  };

  const Stage& stageOf(trace::StepIndex step) const;
  Query draftQuery(trace::StepIndex step);

  Query machineQuery(trace::StepIndex step, std::vector<dump::Analysed> functions) const;

  std::shared_ptr<trace::Trace> trace_;
  std::vector<Stage> stages_;
  std::unordered_set<trace::VersionId> asked_;
  trace::StepIndex next_{0};
  std::set<trace::StepIndex> assembled_;
};

/// The functions that a step of LLVM IR defines, with their costs and divergence as a toolchain
/// gives them for another CPU. The result runs on any thread, and throws std::runtime_error.
std::function<std::vector<dump::Analysed>(const std::stop_token&)>
askForCpu(const trace::Trace& trace, trace::StepIndex step, const toolchain::Toolchain& toolchain,
          const std::string& cpu);

} // namespace lanescope::runner

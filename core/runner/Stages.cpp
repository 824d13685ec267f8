#include "core/runner/Stages.h"

#include "core/trace/Trace.h"

#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

bool makesBinaries(const Stages::Stage& stage) {
  const std::string passes = stage.plan.invocation.passes.value_or("");
  return !stage.plan.readsDumps() && (passes.find("gpu-module-to-binary") != std::string::npos ||
                                      passes.find("gpu-lower-to-") != std::string::npos);
}

/// A skip counts the runs of its pass from the start of the trace, and a compiler from its own.
void discountEarlierRuns(std::vector<plan::Skip>& skips, const Trace& trace) {
  for (StepIndex index(0); !skips.empty() && index.value < trace.stepCount(); ++index.value)
    for (const Step& step = trace.step(index); plan::Skip& skip : skips)
      if (skip.pass == trace.string(step.pass) && skip.unit == trace.string(step.unit.name))
        --skip.earlierRuns;
}

} // namespace

Stages::Stages(input::Input input, const plan::Plan& plan, std::vector<input::Input> sequelInputs) {
  stages_.push_back({std::move(input), plan});
  if (plan.sequel.empty())
    return;
  stages_.front().plan.sequel.clear();
  for (std::size_t i = 0; i < plan.sequel.size(); ++i)
    stages_.push_back({std::move(sequelInputs.at(i)), plan.sequel[i]});
  for (Stage& stage : stages_) {
    stage.plan.skips = plan.skips;
    stage.plan.lowering = plan::Lowering::None;
    stage.handover = Handover{.hasSequel = true};
  }

  Stage& last = stages_.back();
  const auto maker = std::ranges::find_if(stages_, makesBinaries);
  if (plan.lowering != plan::Lowering::None && maker < stages_.end() - 1 &&
      last.plan.invocation.tool == plan::Tool::MlirOpt) {
    repeated_ = maker - stages_.begin();
    stages_.push_back({.plan = {.lowering = plan.lowering}});
  } else if (plan.lowering == plan::Lowering::Require ||
             last.plan.invocation.tool == plan.invocation.tool) {
    last.plan.lowering = plan.lowering;
  }
}

const Stages::Stage* Stages::next(const Trace& trace) {
  if (started_ == stages_.size() || (started_ > 0 && trace.stepCount() == 0))
    return nullptr;
  Stage& stage = stages_[started_++];
  if (started_ == 1)
    return &stage;

  const bool last = started_ == stages_.size();
  if (last && repeated_) {
    const plan::Lowering lowering = stage.plan.lowering;
    stage = stages_[*repeated_];
    stage.plan.lowering = lowering;
    stage.handover = stage.handover.value_or(Handover());
    Handover now = handoverAtEnd(trace, false);
    stage.handover->afterRehearsal = now.from;
    stage.handover->strings = std::move(now.strings);
    return &stage;
  }

  const Stage& before = stages_[started_ - 2];
  const bool piped = stage.plan.fed && stage.plan.fed->piped;
  if (piped)
    stage.input = {.name = before.input.name,
                   .bytes = QByteArray::fromStdString(trace.result().value_or(""))};
  // The chunks of a split input are modules of their own, and llc writes no module that goes on.
  const std::uint32_t modulesBefore = before.handover ? before.handover->from.modules : 0;
  const bool sameModule =
      piped && trace.moduleCount() <= modulesBefore + 1 && !trace.step(trace.lastStep()).backEnd;
  Handover handover = handoverAtEnd(trace, sameModule);
  const plan::Invocation& invocation = stage.plan.invocation;
  handover.title =
      "stage " + std::to_string(stage.plan.stage) + ", " +
      (invocation.program.empty() ? std::string(nameOf(invocation.tool)) : invocation.program);
  handover.hasSequel = !last;
  stage.handover = std::move(handover);
  discountEarlierRuns(stage.plan.skips, trace);
  return &stage;
}

} // namespace lanescope::runner

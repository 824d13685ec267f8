#include "app/Learner.h"

namespace lanescope::app {

using namespace trace;

Learner::Learner(views::Cursor& cursor) : cursor_(cursor) {
  for (const auto signal : {&views::Cursor::moved, &views::Cursor::replaced})
    connect(&cursor, signal, this, &Learner::next);
}

void Learner::adopt(const std::shared_ptr<Trace>& trace, const lit::Plan& plan,
                    const input::Input& input) {
  std::erase_if(finders_,
                [this](const auto& entry) { return entry.first != cursor_.baseline().get(); });
  if (trace->stepCount() > 0 &&
      (trace->step(trace->lastStep()).backEnd || trace->step(trace->lastStep()).inferred))
    finders_[trace.get()] = std::make_shared<runner::FactFinder>(trace, plan, input);
  next();
}

std::size_t Learner::inSight() const {
  std::size_t sum = 0;
  const auto add = [&](const Trace& trace, StepIndex step) {
    for (const SymbolId function : trace.symbolsAt(step, SymbolKind::Function))
      sum += trace.versionAt(function, step)->body.value;
  };
  if (cursor_.hasStep()) {
    add(cursor_.trace(), cursor_.step());
    add(cursor_.trace(), stepBefore(cursor_.step()));
    if (cursor_.baseline())
      add(*cursor_.baseline(), cursor_.baselineMoment().step);
  }
  return sum;
}

void Learner::next() {
  settled_ = finders_.empty();
  if (job_.busy() || settled_)
    return;
  const auto finderOf = [this](const Trace* trace) {
    return finders_.contains(trace) ? finders_.at(trace) : nullptr;
  };
  std::vector<std::pair<std::shared_ptr<runner::FactFinder>, StepIndex>> wishes;
  const auto own = finderOf(&cursor_.trace());
  for (const StepIndex step : {cursor_.step(), stepBefore(cursor_.step())}) {
    wishes.emplace_back(own, step);
    if (const Change* state = cursor_.trace().stateAt(cursor_.function(), step))
      wishes.emplace_back(own, state->step);
  }
  if (cursor_.baseline() && cursor_.hasStep())
    wishes.emplace_back(finderOf(cursor_.baseline().get()), cursor_.baselineMoment().step);
  wishes.emplace_back(own, StepIndex());
  for (const auto& [finder, step] : wishes) {
    settled_ = !step.valid();
    if (const auto errand = !finder    ? nullptr
                            : settled_ ? finder->nextErrand()
                                       : finder->errandFor(step))
      return job_.run(errand, [this, asked = finder](const Packet& packet) {
        const std::size_t before = inSight();
        const std::size_t told = cursor_.trace().diagnostics().size();
        asked->add(packet);
        if (told != cursor_.trace().diagnostics().size())
          cursor_.refresh();
        cursor_.learn(before != inSight());
        next();
      });
  }
}

} // namespace lanescope::app

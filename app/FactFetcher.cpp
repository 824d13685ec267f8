#include "app/FactFetcher.h"

#include "core/explain/WhyResource.h"
#include "core/job/Slots.h"

namespace lanescope::app {

using namespace trace;

namespace {

bool hasDrafts(const Trace& trace) {
  for (VersionId id(0); id.value < trace.versionCount(); ++id.value)
    if (trace.version(id).draft)
      return true;
  return false;
}

runner::FactFinder::Query queryOf(runner::FactFinder& finder, StepIndex step) {
  if (!step.valid())
    return finder.nextQuery();
  const runner::FactFinder::Query query = finder.queryFor(step);
  return query ? query : finder.ptxQuery(step);
}

} // namespace

FactFetcher::FactFetcher(views::Cursor& cursor) : cursor_(cursor) {
  for (const auto signal : {&views::Cursor::moved, &views::Cursor::replaced})
    job::listen(&cursor, signal, this, &FactFetcher::next);
}

void FactFetcher::adopt(const runner::Run& run) {
  const std::shared_ptr<Trace>& trace = run.trace();
  std::erase_if(finders_,
                [this](const auto& entry) { return entry.first != cursor_.baseline().get(); });
  if (trace->stepCount() > 0 && (trace->step(trace->lastStep()).backEnd ||
                                 trace->step(trace->lastStep()).inferred || hasDrafts(*trace)))
    finders_[trace.get()] = std::make_shared<runner::FactFinder>(run.factFinder());
  next();
}

std::size_t FactFetcher::inSight() const {
  std::size_t sum = 0;
  const auto add = [&](const Trace& trace, StepIndex step) {
    for (const SymbolId function : trace.symbolsAt(step, SymbolKind::Function))
      sum += (trace.versionAt(function, step)->analysis.valid() ? 1 : 0) +
             (explain::withResources(trace, function) ? 1 : 0);
  };
  if (cursor_.hasStep()) {
    add(cursor_.trace(), cursor_.step());
    add(cursor_.trace(), stepBefore(cursor_.step()));
    if (cursor_.baseline())
      add(*cursor_.baseline(), cursor_.computed().baselineMoment().step);
  }
  return sum;
}

void FactFetcher::next() {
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
    wishes.emplace_back(finderOf(cursor_.baseline().get()),
                        cursor_.computed().baselineMoment().step);
  wishes.emplace_back(own, StepIndex());
  for (const auto& [finder, step] : wishes) {
    settled_ = !step.valid();
    if (const auto query = finder ? queryOf(*finder, step) : nullptr)
      return job_.run(query, [this, asked = finder](const Packet& packet) {
        const std::size_t before = inSight();
        const std::size_t told = cursor_.trace().diagnostics().size();
        asked->add(packet);
        if (told != cursor_.trace().diagnostics().size())
          cursor_.refresh();
        cursor_.addedFacts(before != inSight());
        next();
      });
  }
}

} // namespace lanescope::app

// Where the user is: which trace, step, function and instruction. Every pane reads it, moves it and
// listens to it, and knows no other pane.
#pragma once

#include "core/explain/Prose.h"
#include "core/explain/Rule.h"
#include "core/job/Job.h"
#include "core/target/Resources.h"
#include "core/toolchain/Toolchain.h"
#include "views/common/Computed.h"
#include "views/common/Remarks.h"
#include "views/common/Runs.h"

#include <QObject>

namespace lanescope::views {

/// Which steps are of interest.
struct StepFilter {
  bool operator==(const StepFilter&) const = default;

  /// Part of a pass's name or class.
  QString pass;
  bool selectedFunctionOnly = false;
  bool showUnchanged = false;
  /// Only the steps at which this text appears or disappears.
  QString text;
};

/// What the call graph is coloured by, and the Why pane explains of a function.
struct Colouring {
  enum class Kind : std::uint8_t { Attribute, Divergence, Cost, Difference, Resource, Observed };

  static Colouring by(runs::Measure measure) {
    return {.kind = Kind::Observed, .attribute = {}, .measure = measure};
  }

  bool isClusterDims() const { return attribute == explain::amdgpuClusterDims; }
  bool operator==(const Colouring&) const = default;

  Kind kind = Kind::Attribute;
  /// Empty for the other kinds.
  std::string attribute{explain::amdgpuClusterDims};
  target::Resource resource = target::Resource::Occupancy;
  /// Set for Observed, which colours the source, the IR and the CFG too.
  std::optional<runs::Measure> measure;
};

/// One round of a replay, which the graph shows in place of the step's own attributes.
struct Playback {
  const explain::Rule* rule = nullptr;
  std::map<trace::SymbolId, explain::State> states;
  std::set<trace::SymbolId> changed;
  /// By caller and callee.
  std::map<std::pair<trace::SymbolId, trace::SymbolId>, std::string> travelling;
};

class Cursor : public QObject {
  Q_OBJECT
public:
  Cursor();

  const trace::Trace& trace() const { return *trace_; }
  /// False before the input has been recorded, and if it never is.
  bool hasStep() const { return trace_->stepCount() > 0; }
  trace::StepIndex step() const { return step_; }
  /// Not valid without a step.
  trace::ModuleId module() const {
    return hasStep() ? trace_->step(step_).module : trace::ModuleId();
  }
  /// Whether the run starts in MLIR.
  bool isMlir() const;
  /// Whether the run has come to a step of assembly.
  bool reachesAssembly() const;
  explain::Snapshot snapshot() const { return {step_, function_}; }
  /// Not valid when the module's globals are shown in place of a function.
  trace::SymbolId function() const { return function_; }
  /// Until the user picks a function, the cursor goes to whichever one a step changed.
  bool pinned() const { return pinned_; }
  /// An argument or instruction of the function; it is kept through steps at which it does not
  /// exist.
  const explain::ValueRef& value() const { return value_; }
  const Colouring& colouring() const { return colouring_; }
  const explain::Evidence& evidence() const { return evidence_; }
  const std::optional<Playback>& playback() const { return playback_; }
  const StepFilter& filter() const { return filter_; }
  bool demangles() const { return demangles_; }

  /// The run that this one is compared with, or null.
  const std::shared_ptr<const trace::Trace>& baseline() const { return baseline_; }
  const std::shared_ptr<const trace::Trace>& sharedTrace() const { return trace_; }
  diff::Moment moment() const { return {*trace_, step_}; }

  /// Whose tools answer what a pane may ask.
  toolchain::Toolchain toolchain;

  const Computed& computed() const { return computed_; }
  Runs& runs() { return runs_; }
  const Remarks& remarks() const { return remarks_; }
  const Runs& runs() const { return runs_; }
  /// As job::Job::read(). The result is dropped if the trace has been replaced by then.
  template <typename Work, typename Done>
  void read(job::Job& job, bool slow, Work work, Done done) const {
    job.read(trace_, slow, std::move(work),
             [this, read = trace_, done = std::move(done)](auto&& result) {
               if (read == trace_)
                 done(std::forward<decltype(result)>(result));
             });
  }

  /// What it returns makes, on any thread, a cursor that stands where this one does now.
  std::function<std::unique_ptr<Cursor>()> twin() const;

  /// As panes show it: demangled if that is wanted, and on one line.
  QString nameOf(trace::SymbolId symbol) const;

  /// Stays on the function of the same name, if one was picked and the new trace has it.
  void setTrace(std::shared_ptr<const trace::Trace> trace, trace::StepIndex step);
  /// For another file: nothing of the selection is carried over.
  void clear();
  /// To be called when the trace has grown or ended.
  void refresh();
  /// Past the end is the last step.
  void moveTo(trace::StepIndex step);
  void select(trace::SymbolId function);
  void unpin();
  void selectValue(explain::ValueRef value);
  void follow(const explain::Link& link);
  void setColouring(const Colouring& colouring);
  /// Selects the function, colours by the resource and asks for its explanation.
  void askWhy(trace::SymbolId function, target::Resource resource);
  /// For the panes to light up.
  void light(explain::Evidence evidence, std::optional<Playback> playback = {});
  void setFilter(const StepFilter& filter);
  void setDemangles(bool demangles);
  void setBaseline(std::shared_ptr<const trace::Trace> baseline);
  /// To be called when facts have been added to either run. `inSight` if some are of this step.
  void addedFacts(bool inSight);

Q_SIGNALS:
  /// All that was read from the cursor before is void.
  void replaced();
  /// Comes before replaced().
  void cleared();
  void grew();
  void moved();
  /// Another function or value is selected. When a move causes that, this comes after moved().
  void selected();
  void filtered();
  /// Some step has facts that it lacked.
  void factsAdded();
  void baselineChanged();
  void recoloured();
  /// The evidence or the playback has changed.
  void lit();
  /// Asks that the panes let go of where they were, and show the step afresh.
  void overviewRequested();
  /// Asks that the selection be shown in the IR.
  void listingRequested();
  /// Asks that Why be shown.
  void explanationRequested();
  /// A pane asks that what a diagnostic points at be shown.
  void diagnosticRequested(const trace::Diagnostic& diagnostic);

private:
  trace::SymbolId functionToFollow() const;

  /// Moves the selection to its counterpart, if the step lies in another language or module.
  void carrySelection(trace::StepIndex from);

  std::shared_ptr<const trace::Trace> trace_ = std::make_shared<trace::Trace>();
  trace::StepIndex step_{0};
  trace::SymbolId function_;
  explain::ValueRef value_;
  /// The names of the selection, by which it is found again in the next run's trace.
  std::string functionName_;
  std::string valueName_;
  bool wasPinned_ = false;
  Colouring colouring_;
  explain::Evidence evidence_;
  std::optional<Playback> playback_;

  bool pinned_ = false;
  bool demangles_ = true;
  StepFilter filter_;
  std::size_t changesSeen_ = 0;
  std::shared_ptr<const trace::Trace> baseline_;
  Computed computed_{*this};
  Runs runs_;
  Remarks remarks_;
};

} // namespace lanescope::views

// Where the user is: which trace, step, function and instruction. Every pane reads it, moves it and
// listens to it, and knows no other pane.
#pragma once

#include "core/explain/CallGraph.h"

#include <QObject>

namespace lanescope::views {

/// Which steps are of interest.
struct StepFilter {
  bool operator==(const StepFilter&) const = default;

  /// Part of a pass's name or class.
  QString pass;
  bool selectedFunctionOnly = false;
  bool showUnchanged = false;
};

class Cursor : public QObject {
  Q_OBJECT
public:
  const trace::Trace& trace() const { return *trace_; }
  /// False before the input has been recorded, and if it never is.
  bool hasStep() const { return trace_->stepCount() > 0; }
  trace::StepIndex step() const { return step_; }
  /// Not valid when the module's globals are shown in place of a function.
  trace::SymbolId function() const { return function_; }
  /// Until the user picks a function, the cursor goes to whichever one a step changed.
  bool pinned() const { return pinned_; }
  trace::InstructionId instruction() const { return instruction_; }
  const StepFilter& filter() const { return filter_; }
  bool demangles() const { return demangles_; }

  /// The functions at this step.
  const explain::CallGraph& graph() const;
  /// As panes show it: demangled if that is wanted, and on one line.
  QString nameOf(trace::SymbolId symbol) const;
  /// A place for a fixed cluster size among the trace's others, the same at every step.
  std::size_t indexOfFixed(const explain::ClusterDims& dims) const;
  const std::vector<explain::ClusterDims>& fixedSizes() const { return fixedSizes_; }

  /// Stays on the function of the same name, if one was picked and the new trace has it.
  void setTrace(std::shared_ptr<const trace::Trace> trace, trace::StepIndex step);
  /// To be called when the trace has grown or ended.
  void refresh();
  /// Past the end is the last step.
  void moveTo(trace::StepIndex step);
  void select(trace::SymbolId function);
  void unpin();
  void selectInstruction(trace::InstructionId instruction);
  void setFilter(const StepFilter& filter);
  void setDemangles(bool demangles);

Q_SIGNALS:
  /// All that was read from the cursor before is void.
  void replaced();
  void grew();
  void moved();
  /// Another function is selected. When a move causes that, this comes after moved().
  void selected();
  void filtered();
  /// A pane asks that a place in the input be shown.
  void placeRequested(trace::Place place);

private:
  trace::SymbolId functionToFollow() const;
  void findFixedSizes();

  std::shared_ptr<const trace::Trace> trace_ = std::make_shared<trace::Trace>();
  trace::StepIndex step_{0};
  trace::SymbolId function_;
  trace::InstructionId instruction_;
  bool pinned_ = false;
  bool demangles_ = true;
  StepFilter filter_;
  std::vector<explain::ClusterDims> fixedSizes_;
  std::size_t setsSeen_ = 0;
  std::size_t changesSeen_ = 0;
  mutable std::optional<explain::CallGraph> graph_;
};

} // namespace lanescope::views

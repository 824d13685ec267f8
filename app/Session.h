// The file that the window has open and the run of it. A new run takes over from the old only once
// it has something to show, and the cursor stays where it was as far as it can.
#pragma once

#include "app/FactFetcher.h"
#include "app/SourceFile.h"
#include "app/ToolWatcher.h"
#include "core/runner/Run.h"
#include "views/common/Cursor.h"

#include <QElapsedTimer>
#include <QTimer>

namespace lanescope::app {

/// Where to put the cursor once the run gets there.
struct Position {
  static constexpr trace::StepIndex last{trace::StepIndex::none - 1};

  /// The input or, for GPU source, the first step at which divergence means something.
  static constexpr trace::StepIndex opening{trace::StepIndex::none - 2};

  trace::StepIndex step = opening;
  std::string function;
  std::string value;
};

class Session : public QObject {
  Q_OBJECT
public:
  explicit Session(views::Cursor& cursor);

  /// On failure says refused() and keeps what was open.
  void open(const QString& file, const plan::Request& request = {}, const Position& position = {});
  /// Adds the user's saved trust and test settings to the request.
  void open(input::Input input, const plan::Request& request, const Position& position);
  /// The same input, run another way, from its first step.
  void restart(const plan::Request& request);
  /// As restart(), but staying on the present step.
  void rerun(const plan::Request& request);
  void reload();
  void cancel();
  /// For all that is opened or run from now on.
  void setLimits(const plan::Limits& limits);
  const plan::Limits& limits() const { return limits_; }

  bool running() const { return next_ || (run_ && run_->running()); }
  /// Whether the run has ended and the cursor has all of it.
  bool settled() const { return settled_; }
  /// False while the panes show what last compiled.
  bool hasCompiled() const;
  bool isFetchingFacts() const { return facts_.busy(); }
  /// For the step on show.
  bool hasAllFacts() const { return facts_.settled(); }
  /// What the compiler reads, which may be the output of earlier stages.
  const input::Input& compiled() const { return ready().input; }
  /// Null before the first run.
  const runner::Run* run() const { return run_.get(); }
  const input::Input& input() const { return file_.onDisk(); }
  views::Document& document() { return document_; }
  SourceFile& file() { return file_; }
  const std::vector<lit::RunLine>& runLines() const { return ready().runLines; }
  const plan::Request& request() const { return request_; }
  const plan::Plan& plan() const { return ready().plan; }
  /// The simulated runs of the trace on show.
  const runs::Executions& executions() const { return cursor_.runs()->executions; }
  /// Counts the changes to the text, the tools, the trust and the test settings.
  unsigned revision() const { return revision_; }

Q_SIGNALS:
  /// `atNoPlace`, the user named no RUN line, pipeline, step or function.
  void opened(bool atNoPlace);
  /// What comes before a run, such as clang, has begun.
  void preparing();
  void started();
  /// The run has grown or ended.
  void progressed();
  void refused(const QString& reason);

private:
  void start(plan::Request request, Position position);
  const runner::Preparation& ready() const;
  void begin();
  void publish();
  void finish();

  views::Cursor& cursor_;
  views::Document document_;
  SourceFile file_{document_};
  plan::Limits limits_;
  plan::Request request_;

  unsigned revision_ = 0;
  std::unique_ptr<runner::Run> run_;
  /// While it is being prepared.
  std::unique_ptr<runner::Run> next_;
  std::optional<Position> wanted_;
  bool publishing_ = false;
  bool settled_ = false;
  QElapsedTimer sinceStart_;
  QTimer publishSoon_;
  QTimer rerunSoon_;
  ToolWatcher tools_;
  FactFetcher facts_{cursor_};
};

} // namespace lanescope::app

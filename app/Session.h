// The file that the window has open and the run of it. A new run takes over from the old only once
// it has something to show, and the cursor stays where it was as far as it can.
#pragma once

#include "app/Learner.h"
#include "app/SourceFile.h"
#include "core/runner/EngineRun.h"
#include "core/runner/Preparation.h"
#include "views/shared/Cursor.h"
#include "views/shared/Job.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace lanescope::app {

/// Where to put the cursor once the run gets there.
struct Position {
  static constexpr trace::StepIndex last{trace::StepIndex::none - 1};

  trace::StepIndex step{0};
  std::string function;
  std::string value;
};

class Session : public QObject {
  Q_OBJECT
public:
  explicit Session(views::Cursor& cursor);

  /// On failure says refused() and keeps what was open.
  void open(const QString& file, const lit::Request& request = {}, const Position& position = {});
  /// Adds the user's saved trust and test settings to the request.
  void open(input::Input input, const lit::Request& request, const Position& position);
  /// The same input, run another way, from its first step.
  void run(const lit::Request& request);
  /// As run(), but staying on the present step.
  void rerun(const lit::Request& request);
  void reload();
  void cancel();

  bool running() const { return preparing_.busy() || (run_ && run_->running()); }
  /// Whether the run has ended and the cursor has all of it.
  bool settled() const { return settled_; }
  bool isLearning() const { return learner_.busy(); }
  /// For the step on show.
  bool hasAllFacts() const { return learner_.settled(); }
  /// What the compiler reads, which may be the output of earlier stages.
  const input::Input& compiled() const { return compiled_; }
  /// Null before the first run.
  const runner::EngineRun* engineRun() const { return run_.get(); }
  const input::Input& input() const { return file_.onDisk(); }
  views::Document& document() { return document_; }
  SourceFile& file() { return file_; }
  const std::vector<lit::RunLine>& runLines() const { return runLines_; }
  const lit::Request& request() const { return request_; }
  const lit::Plan& plan() const { return plan_; }
  /// Counts the changes to the text, the tools, the trust and the test settings.
  unsigned revision() const { return revision_; }

Q_SIGNALS:
  void opened();
  /// What comes before a run, such as clang, has begun.
  void preparing();
  void started();
  /// The run has grown or ended.
  void progressed();
  void refused(const QString& reason);

private:
  void start(lit::Request request, Position position);
  void begin(const runner::Preparation& ready);
  void launch(const lit::Plan& plan);
  void watchTools();
  void publish();
  void finish();

  views::Cursor& cursor_;
  views::Document document_;
  SourceFile file_{document_};
  std::vector<lit::RunLine> runLines_;
  lit::Request request_;
  lit::Plan plan_;
  input::Input compiled_;
  unsigned revision_ = 0;
  std::unique_ptr<runner::EngineRun> run_;
  /// The failure of a pipeline that never started, while the input alone is being recorded.
  std::shared_ptr<trace::Trace> failed_;
  std::optional<Position> wanted_;
  bool publishing_ = false;
  bool settled_ = false;
  QElapsedTimer sinceStart_;
  QTimer publishSoon_;
  QTimer rerunSoon_;
  QFileSystemWatcher tools_;
  QStringList watched_;
  QTimer toolsSettle_;
  Learner learner_{cursor_};
  views::Job preparing_;
};

} // namespace lanescope::app

// Takes the session, the cursor, the simulator and the panes to where a lesson's page says, and
// judges the reader's work on its task.
#pragma once

#include "app/Simulator.h"
#include "app/Workspace.h"

namespace lanescope::app {

class Guide : public QObject {
public:
  Guide(Session& session, Simulator& simulator, views::Cursor& cursor, Workspace& workspace);

  /// On failure the session says refused(). The program of a lesson that is neither built in nor
  /// trusted waits for the reader's first Run.
  void open(const QString& file, bool trusted);
  bool settled() const { return phase_ == Phase::Done; }

private:
  enum class Phase : std::uint8_t { Compiling, Running, Replaying, Done };

  void turnTo(const lesson::Page& page);
  void enter(Phase phase);
  void advance();
  void arrive(const lesson::Page& page);
  void chooseWave(const lesson::Page& page);
  void finish(const lesson::Page& page);
  /// Whether the run on show is of the text on show.
  bool hasCompiled() const;

  Session& session_;
  Simulator& simulator_;
  views::Cursor& cursor_;
  Workspace& workspace_;
  Phase phase_ = Phase::Done;
  /// False once the page is on show, so that the reader's edits move nothing but the step.
  bool isNewPage_ = false;
  bool mayRun_ = false;
};

} // namespace lanescope::app

// Says what is run, and lets the user change it: RUN line, chunk, pipeline, target and further
// flags.
#pragma once

#include "core/lit/RunLine.h"
#include "core/plan/Plan.h"
#include "core/runner/Catalog.h"
#include "core/trace/Step.h"
#include "views/runbar/PipelineBox.h"
#include "views/runbar/ToolchainBox.h"

class QToolButton;

namespace lanescope::views {

class RunBar : public QWidget {
  Q_OBJECT
public:
  explicit RunBar(Preferences& preferences);

  void present(std::span<const lit::RunLine> runs, const plan::Request& request,
               const plan::Plan& plan);
  /// The triple that the module turned out to have, which decides what is offered.
  void setModuleTriple(const QString& triple);
  void setCompiler(const QString& compiler) { toolchain_->setCompiler(compiler); }
  /// A saved trace or log can be looked at, and not run in another way.
  void setRecorded(bool recorded, bool lacksTarget);
  void setChunks(const std::vector<trace::Chunk>& chunks);
  void focusPipeline();

Q_SIGNALS:
  void requested(const plan::Request& request);

private:
  void listRunLines(std::span<const lit::RunLine> runs);
  void chooseRunLine(int index);
  /// Asks for a run with what the boxes hold, if that is not what is running.
  void apply();

  QComboBox* runLine_;
  QComboBox* chunk_;
  PipelineBox* pipeline_;
  QComboBox* triple_;
  QComboBox* cpu_;
  QLineEdit* flags_;
  QToolButton* lower_;
  ToolchainBox* toolchain_;
  runner::Catalog catalog_;
  plan::Request request_;
  plan::Invocation running_;
  /// The steps are saved text, on which nothing runs.
  bool showsText_ = false;
};

} // namespace lanescope::views

// Says what is run, and lets the user change it: RUN line, chunk, pipeline, target and further
// flags.
#pragma once

#include "core/lit/Plan.h"
#include "core/runner/Catalog.h"
#include "core/trace/Step.h"
#include "views/runbar/PipelineBox.h"
#include "views/runbar/ToolchainBox.h"

class QToolButton;

namespace lanescope::views {

class RunBar : public QWidget {
  Q_OBJECT
public:
  RunBar();

  void present(std::span<const lit::RunLine> runs, const lit::Request& request,
               const lit::Plan& plan);
  /// The triple that the module turned out to have, which decides what is offered.
  void setModuleTriple(const QString& triple);
  void setCompiler(const QString& compiler) { toolchain_->setCompiler(compiler); }
  /// A saved trace or log can be looked at, and not run in another way.
  void setRecorded(bool recorded, bool lacksTarget);
  void setChunks(const std::vector<trace::Chunk>& chunks);
  void focusPipeline();

Q_SIGNALS:
  void requested(const lit::Request& request);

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
  ToolchainBox* toolchain_ = new ToolchainBox;
  runner::Catalog catalog_;
  lit::Request request_;
  lit::Invocation running_;
};

} // namespace lanescope::views

// GPU source beside the run: each line's divergence and cost, clang's messages in place, and the
// way from a line to its instructions and back.
#pragma once

#include "core/explain/SourceMap.h"
#include "views/source/SourcePane.h"

namespace lanescope::views {

class ElidedLabel;

class KernelPane : public SourcePane {
public:
  KernelPane(Cursor& cursor, Document& document);

  bool applies() const override { return document().isGpuSource(); }

private:
  /// Whether the run on show is of the text on show.
  bool inStep() const;
  void annotate();
  void highlight();
  void pickLine();
  const trace::Diagnostic* diagnosticOn(int line) const;

  ElidedLabel* status_;
  std::map<int, explain::SourceMap::LineFacts> facts_;
  int picked_ = 0;
};

} // namespace lanescope::views

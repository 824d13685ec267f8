// The selected load or store over sectors or banks, and why it costs what it does.
#pragma once

#include "views/common/Pane.h"

namespace lanescope::views {

class MemoryPane : public Pane {
public:
  explicit MemoryPane(Cursor& cursor);

  bool applies() const override { return cursor_.runs()->isInUse; }

private:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

  QLabel* title_;
  QWidget* picture_ = new QWidget;
  QLabel* sentence_;
  std::optional<runs::WaveAccess> access_;
  unsigned width_ = 0;
};

} // namespace lanescope::views

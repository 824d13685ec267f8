// The launch that was kept for comparing, beside the chosen one: their counts, and a wave of each.
#pragma once

#include "views/common/Pane.h"

class QTreeWidget;

namespace lanescope::views {

class PairPane : public Pane {
public:
  explicit PairPane(Cursor& cursor);

  bool applies() const override { return cursor_.runs()->kept.has_value(); }

private:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

  QTreeWidget* counts_;
  QWidget* waves_ = new QWidget;
};

} // namespace lanescope::views

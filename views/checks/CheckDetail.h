// A few lines on one check: its verdict, its variables, and for a failure the word diff.
#pragma once

#include "core/checks/Mismatch.h"

#include <QTextEdit>

namespace lanescope::views {

class CheckDetail : public QTextEdit {
public:
  CheckDetail();

  void say(const QString& text, const QColor& colour);
  /// Adds to what was said.
  void addMismatch(const checks::Mismatch& mismatch);
  void addDefinition(const QString& name, const QString& value);

private:
  void add(const QString& text, const QColor& ink, const QColor& paper = Qt::transparent,
           bool code = true);
};

} // namespace lanescope::views

// A coloured strip with one sentence and at most one thing to do about it.
#pragma once

#include "views/shared/ElidedLabel.h"

#include <QPushButton>

namespace lanescope::views {

class Banner : public QWidget {
  Q_OBJECT
public:
  enum class Tone : std::uint8_t { Note, Warning, Error };

  /// Hidden until it has something to say.
  explicit Banner(const QString& name);

  /// No button if `action` is empty.
  void say(Tone tone, const QString& text, const QString& action = {});

Q_SIGNALS:
  void activated();

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Tone tone_ = Tone::Note;
  ElidedLabel* label_;
  QPushButton* button_;
};

} // namespace lanescope::views

// A coloured strip with one sentence, and what can be done about it.
#pragma once

#include "views/common/ElidedLabel.h"

#include <QPushButton>

namespace lanescope::views {

class Banner : public QWidget {
  Q_OBJECT
public:
  enum class Tone : std::uint8_t { Note, Warning, Error };

  /// Hidden until it has something to say.
  explicit Banner(const QString& name);

  /// Each of up to two actions gets a button, unless it is empty.
  void say(Tone tone, const QString& text, const QString& action = {}, const QString& other = {});

Q_SIGNALS:
  void activated(std::size_t action);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Tone tone_ = Tone::Note;
  ElidedLabel* label_;
  std::array<QPushButton*, 2> buttons_;
};

} // namespace lanescope::views

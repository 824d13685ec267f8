// The strip under an editor that finds a text or goes to a line. Escape puts it away.
#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace lanescope::views {

class CodeView;

class FindBar : public QWidget {
public:
  enum class Aim : std::uint8_t { Text, Line };

  explicit FindBar(CodeView& code);

  void begin(Aim aim);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  /// With no direction, the match at the caret will do.
  void seek(int direction);
  void leave();

  CodeView& code_;
  QLineEdit* field_;
  QLabel* result_;
  Aim aim_ = Aim::Text;
};

} // namespace lanescope::views

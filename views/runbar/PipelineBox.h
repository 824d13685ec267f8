// A box for a textual pipeline. It completes the pass name at the caret, and its list offers whole
// pipelines.
#pragma once

#include <QComboBox>
#include <QStringListModel>

namespace lanescope::views {

class PipelineBox : public QComboBox {
public:
  PipelineBox();

  void setPassNames(const QStringList& names) { all_ = names; }

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  /// Where the name at the caret starts and ends.
  std::pair<int, int> nameAtCaret() const;
  void offerNames();
  void complete(const QString& name);

  QStringList all_;
  QStringListModel* names_;
  QCompleter* completer_;
};

} // namespace lanescope::views

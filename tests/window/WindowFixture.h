// The real main window, worked by mouse and key events, and read through its widgets.
#pragma once

#include "app/MainWindow.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QMessageBox>
#include <QTest>
#include <QTreeView>

namespace lanescope::tests {

class Window : public testing::Test {
protected:
  void SetUp() override;
  /// Closes the window, as a user would, and opens a new one with the same settings.
  void restart();

  template <typename T>
  T& widget(const QString& name) const {
    if (T* found = window_->findChild<T*>(name))
      return *found;
    throw std::runtime_error("no widget " + name.toStdString());
  }

  /// Throws if the condition does not come true.
  static void waitUntil(const std::function<bool()>& condition);
  /// Acts on the next dialog, once it is up.
  static void whenModal(const std::function<void(QWidget&)>& act);
  static void answerNextQuestion(QMessageBox::StandardButton button);
  void settle() const;
  void open(const QString& file, const plan::Request& request = {});
  /// Clicks the button of that name or action.
  void press(const QString& name) const;
  void shortcut(const char* keys) const;
  /// Replaces what a field or combo box holds, key by key.
  void type(const QString& name, const QString& text, bool enter = true) const;
  static void clickRow(QAbstractItemView& view, const QModelIndex& index);

  QString label(const QString& name) const;
  /// By their names; GPU source is "Source" too.
  QStringList panesInSight() const;
  /// The given columns of each row, children included, joined by "|".
  QStringList rows(const QString& view, const std::vector<int>& columns = {0}) const;

  /// A kernel opens with its CFG in front.
  void showGraph() const;
  views::GraphScene& scene() const;
  /// Null unless a node of that name is in sight at this step.
  const views::NodeItem* findNode(const QString& name) const;
  const views::NodeLook& look(const QString& name) const;
  QPoint positionOf(const QString& node) const;
  void clickNode(const QString& name) const;

  views::IrView& listing() const { return widget<views::IrView>("Listing"); }
  /// The cells of one side's first row that contains `text`, joined by "|".
  QString irRow(const QString& text, views::Side side = views::Side::After) const;
  /// Where a word of such a row is on the screen.
  QPoint irWord(const QString& rowText, const QString& word) const;

  Scratch scratch_;
  views::Appearance appearance_{views::Appearance::Mode::Light};
  std::unique_ptr<app::MainWindow> window_;
};

} // namespace lanescope::tests

/// So that a failed expectation shows the text.
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const QString& text, std::ostream* stream) {
  *stream << '"' << text.toStdString() << '"';
}

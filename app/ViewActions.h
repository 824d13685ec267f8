// The View menu: going to panes, layouts, the size of text, the theme and presenting.
#pragma once

#include "app/Workspace.h"
#include "views/common/Appearance.h"

class QMainWindow;
class QMenu;

namespace lanescope::app {

class ViewActions : public QObject {
  Q_OBJECT

public:
  ViewActions(views::Cursor& cursor, Workspace& workspace, views::Appearance& appearance,
              QMainWindow& window);

  bool isPresenting() const;
  void stopPresenting();

Q_SIGNALS:
  void presentingChanged(bool presenting);
  void layoutChosen(lanescope::app::Layout layout);
  /// By a clicker, outside a lesson: on (+1) or back (-1).
  void clicked(int direction);

private:
  void addFinding(QMenu& menu);
  void addPanes(QMenu& menu);
  void addLayouts(QMenu& menu);
  void addAppearance(QMenu& menu);
  void addPresenting(QMenu& menu);
  void showPalette();
  void setZoom(int zoom);
  void rescale();

  views::Cursor& cursor_;
  Workspace& workspace_;
  views::Appearance& appearance_;
  QMainWindow& window_;
  QAction* present_ = nullptr;
  /// Each step makes text a tenth larger.
  int zoom_ = 0;
};

/// The theme that the user chose last time.
views::Appearance::Mode savedAppearance();

} // namespace lanescope::app

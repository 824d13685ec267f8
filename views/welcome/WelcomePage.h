// The empty window: a way to open a file, the examples, and recent files.
#pragma once

#include <QWidget>

class QVBoxLayout;

namespace lanescope::views {

struct Example {
  QString title;
  QString summary;
  QString file;
};

/// Those in resources/examples. The first line of each gives "; Title: summary".
std::vector<Example> examples();
/// Those in resources/lessons, with their number of pages as the summary.
std::vector<Example> lessons();

class WelcomePage : public QWidget {
  Q_OBJECT
public:
  WelcomePage();

  void setRecentFiles(const QStringList& files);

Q_SIGNALS:
  void browseRequested();
  void fileChosen(const QString& file);

private:
  QVBoxLayout* recent_;
};

} // namespace lanescope::views

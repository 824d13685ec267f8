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

struct Course {
  QString title;
  /// They have no summaries.
  std::vector<Example> lessons;
};

std::vector<Course> courses();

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

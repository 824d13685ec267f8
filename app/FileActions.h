// The File menu: opening, recent files and saving. It asks before unsaved edits would be lost.
#pragma once

#include "app/Session.h"
#include "core/runner/Reproducer.h"

#include <QDir>
#include <QMenu>

namespace lanescope::app {

class FileActions : public QObject {
  Q_OBJECT

public:
  FileActions(Session& session, QMenu& menu, QWidget& window);

  QMenu& exportMenu() const { return *export_; }
  QAction* openAction() const { return open_; }
  void browse();
  /// A file, or a folder of tests.
  void open(const QString& file);
  void open(const QString& file, const plan::Request& request, const Position& position = {},
            const QString& part = {});
  void openText(const QString& text);
  void saveReproducer();
  void saveTest(const runner::TestFile& test);
  /// Asks for a saved trace. Null if there is none.
  std::shared_ptr<const trace::Trace> openBaseline();
  /// Whether there are no unsaved edits, or the user has saved them or let them go.
  bool mayLeave();

Q_SIGNALS:
  void lessonOpened(const QString& file, bool trusted);
  void folderOpened(const QString& folder, const plan::Request& request);

private:
  using Parts = std::variant<std::vector<input::Input>, input::ReadError>;

  void openOneOf(Parts parts, const plan::Request& request, const Position& position, QString part);
  bool save(bool askForName);
  void saveTrace();
  void remember();
  QDir folder() const;

  Session& session_;
  QWidget& window_;
  QAction* open_;
  QMenu* export_ = nullptr;
};

QStringList recentFiles();

} // namespace lanescope::app

// Keeps the document and its file in step. The file changes only on Save, and neither side's
// changes are dropped without the user's word.
#pragma once

#include "core/input/Input.h"
#include "views/common/Document.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace lanescope::app {

class SourceFile : public QObject {
  Q_OBJECT
public:
  enum class Disk : std::uint8_t { InStep, Changed, Gone };

  explicit SourceFile(views::Document& document);

  /// What the compiler is to read: the file's own bytes, or the edited text.
  input::Input current() const;
  const input::Input& onDisk() const { return input_; }
  /// Changed means that the file has news which was not taken, because there are unsaved edits.
  Disk disk() const { return disk_; }
  /// Whether Save can do without asking for a name.
  bool hasTextFile() const {
    return !input_.path.isEmpty() && !input_.isBitcode() && !input_.unwrapped;
  }

  void open(input::Input input);
  void setLimits(const plan::Limits& limits) { limits_ = limits; }
  /// Gives bitcode a text to edit.
  void adoptText(const QString& text);
  /// For an input that has no file: the document's text is no longer an edit that could be lost.
  void adoptEdits();
  /// Shows the text that a saved trace was recorded from.
  void showText(const QString& text, bool gpuSource) {
    document_.setGpuSource(gpuSource);
    document_.reset(text, document_.readOnlyReason());
  }
  /// Looks at the file now. With `overEdits`, its text replaces unsaved edits, which Undo brings
  /// back.
  void reload(bool overEdits = false);
  /// Returns why it failed, or nothing.
  QString save(const QString& path);

Q_SIGNALS:
  /// The bytes that current() gives have changed, and not by an edit.
  void reloaded();
  void diskChanged();

private:
  void watch();
  void setDisk(Disk disk);

  views::Document& document_;
  input::Input input_;
  plan::Limits limits_;
  Disk disk_ = Disk::InStep;
  QFileSystemWatcher watcher_;
  QTimer reloadSoon_;
};

} // namespace lanescope::app

#include "app/SourceFile.h"

#include "app/Saving.h"
#include "core/job/Slots.h"

#include <QFileInfo>

namespace lanescope::app {
namespace {

/// Every keystroke copies the whole text.
constexpr qsizetype largestEditable = qsizetype{8} << 20;

QString textOf(const input::Input& input) {
  return input.isBitcode() || input.isTrace() ? QString()
                                              : QString(input.bytes).replace("\r\n", "\n");
}

QString obstacleToEditing(const input::Input& input) {
  if (input.isRecord())
    return "This is the record of a run, and cannot be edited";
  if (input.isBitcode())
    return "Bitcode can be edited only if it is small, and as text";
  if (input.bytes.size() > largestEditable)
    return "The file is too large to edit here";
  // Saving would write the replacement character in place of the user's bytes.
  return QString(input.bytes).toUtf8() == input.bytes
             ? QString()
             : "The file is not UTF-8, so it cannot be edited here";
}

} // namespace

SourceFile::SourceFile(views::Document& document) : document_(document) {
  // An editor saves in several moves, and often by putting a new file in the old one's place. So
  // the folder is watched too, and the file is read once things are quiet.
  reloadSoon_.setSingleShot(true);
  reloadSoon_.setInterval(std::chrono::milliseconds(120));
  job::listen(&reloadSoon_, &QTimer::timeout, this, [this] { reload(); });
  job::listen(&watcher_, &QFileSystemWatcher::fileChanged, &reloadSoon_,
              qOverload<>(&QTimer::start));
  job::listen(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (watcher_.files().isEmpty())
      reloadSoon_.start();
  });
}

input::Input SourceFile::current() const {
  input::Input input = input_;
  input.edited = document_.modified();
  if (input.edited)
    input.bytes = document_.text().toUtf8();
  if (input.edited && input_.isGpuSource()) // It stays so, whatever is typed.
    input.innerName = input_.fileName();
  return input;
}

void SourceFile::watch() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
    watcher_.removePaths(watched);
  if (QFileInfo(input_.path).isFile())
    watcher_.addPaths({input_.path, QFileInfo(input_.path).path()});
}

void SourceFile::setDisk(Disk disk) {
  if (std::exchange(disk_, disk) != disk)
    Q_EMIT diskChanged();
}

void SourceFile::open(input::Input input) {
  input_ = std::move(input);
  document_.setLanguage(input_.isMlir() ? trace::Language::Mlir : trace::Language::Llvm);
  document_.setGpuSource(input_.isGpuSource());
  document_.setRecord(input_.isRecord());
  document_.reset(textOf(input_), obstacleToEditing(input_));
  watch();
  setDisk(Disk::InStep);
}

void SourceFile::adoptText(const QString& text) {
  document_.reset(text);
}

void SourceFile::adoptEdits() {
  if (!input_.path.isEmpty())
    return;
  input_.bytes = document_.text().toUtf8();
  document_.setSaved(document_.text());
}

void SourceFile::reload(bool overEdits) {
  if (input_.path.isEmpty() || (QFileInfo::exists(input_.path) && !QFileInfo(input_.path).isFile()))
    return;
  auto read =
      input::read(input_.name, limits_, input_.unwrapped ? QString::number(input_.part) : "");
  auto* fresh = std::get_if<input::Input>(&read);
  if (!fresh)
    return setDisk(Disk::Gone);
  watch();
  if (fresh->bytes == input_.bytes && !overEdits && !fresh->isLog)
    return setDisk(Disk::InStep);
  if (document_.modified() && !overEdits)
    return setDisk(Disk::Changed);

  if (obstacleToEditing(*fresh).isEmpty() && document_.readOnlyReason().isEmpty()) {
    input_ = std::move(*fresh);
    document_.setSaved(textOf(input_));
    document_.edit(textOf(input_), "Reload");
    setDisk(Disk::InStep);
  } else {
    open(std::move(*fresh));
  }
  Q_EMIT reloaded();
}

QString SourceFile::save(const QString& path) {
  if (input_.unwrapped &&
      QFileInfo(path).canonicalFilePath() == QFileInfo(input_.path).canonicalFilePath() &&
      !input_.path.isEmpty())
    return "This text was taken out of that file, which holds more. Save it under another name.";
  input::Input saved = input_;
  if (QFileInfo(path).absoluteFilePath() != input_.path)
    saved = {.name = path, .path = QFileInfo(path).absoluteFilePath()};
  // Text that was not edited is written as it was read; the rest keeps the file's line ends.
  saved.bytes = !document_.modified() && !input_.isBitcode() ? input_.bytes
                : !input_.isBitcode() && input_.bytes.contains("\r\n")
                    ? document_.text().toUtf8().replace("\n", "\r\n")
                    : document_.text().toUtf8();
  if (QString failure = trySave(path, input::asStored(saved)); !failure.isEmpty())
    return failure;
  input_ = std::move(saved);
  document_.setSaved(document_.text());
  watch();
  setDisk(Disk::InStep);
  return {};
}

} // namespace lanescope::app

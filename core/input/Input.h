// A file as the compiler will get it. It is read once, so that the run, its RUN lines and its
// diagnostics all speak of the same bytes even if the file changes meanwhile.
#pragma once

#include <QByteArray>
#include <QString>
#include <QStringConverter>

#include <variant>

namespace lanescope::input {

struct Input {
  /// LLVM's bitcode or MLIR's bytecode.
  bool isBitcode() const;
  /// By its suffix or, failing that, by how it starts.
  bool isMlir() const;
  /// The text, or nothing for bitcode.
  std::string_view text() const;

  /// As the user gave it; `<stdin>` for standard input. The module is given this name.
  QString name;
  /// Absolute, or empty where there is no file on disk.
  QString path;
  QByteArray bytes;
  /// The encoding that the file's byte-order mark named.
  std::optional<QStringConverter::Encoding> marked;
};

struct ReadError {
  QString message;
};

/// `-` is standard input. Text that starts with a byte-order mark becomes plain UTF-8.
std::variant<Input, ReadError> read(const QString& file);

/// The bytes as they go back into the file, mark and all.
QByteArray asStored(const Input& input);

} // namespace lanescope::input

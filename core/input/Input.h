// A file as the compiler will get it. It is read once, so that the run, its RUN lines and its
// diagnostics all speak of the same bytes even if the file changes meanwhile.
#pragma once

#include <QByteArray>
#include <QString>

#include <variant>

namespace lanescope::input {

struct Input {
  /// The text, or nothing for bitcode.
  std::string_view text() const;

  /// As the user gave it; `<stdin>` for standard input. The module is given this name.
  QString name;
  /// Absolute, or empty where there is no file on disk.
  QString path;
  QByteArray bytes;
};

struct ReadError {
  QString message;
};

/// `-` is standard input. Text that starts with a byte-order mark becomes plain UTF-8.
std::variant<Input, ReadError> read(const QString& file);

} // namespace lanescope::input

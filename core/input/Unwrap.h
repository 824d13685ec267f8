// Tests travel in mails, reviews and web pages. This takes off what they were wrapped in.
//
// Only text that no compiler would accept as it stands is touched. A line that is dropped stays as
// an empty one, so a line number is the same in the result as in the user's file.
#pragma once

#include <QString>
#include <QStringList>
#include <variant>
#include <vector>

namespace lanescope::input {

struct Part {
  /// Its path in the patch, or as its title gives it; or nothing.
  QString name;
  QString text;
  /// What was done, such as "took off the line numbers".
  QStringList deeds;
};

struct ReadError {
  QString message;
};

/// Empty if the text needs nothing done to it.
std::variant<std::vector<Part>, ReadError> unwrap(const QString& text);

} // namespace lanescope::input

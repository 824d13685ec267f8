// A guided lesson: Markdown whose comments say what the window shows. docs/teaching.md has the
// form.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"

#include <QStringList>
#include <variant>

namespace lanescope::lesson {

/// Something that a page's words rely on.
struct Claim {
  int line = 0;
  QStringList words;
};

/// Each setting holds from one page to the next, but for the value.
struct Page {
  int line = 0;
  QString markdown;
  /// With the replacements of this page and those before it.
  QString input;
  /// The pipeline and target can come only from the input's RUN line, and so are confined.
  int runLine = 0;
  bool lower = false;
  /// A number, `last`, a pass, or `before:` and a pass.
  QString step = "0";
  QString function;
  QString value;
  QString pane;
  /// An attribute, `divergence` or `cost`.
  QString colour;
  std::vector<Claim> claims;
};

struct Lesson {
  input::Input inputOf(const Page& page) const;

  QString title;
  QString inputName;
  std::vector<Page> pages;
};

plan::Request requestOf(const Page& page);

/// Other Markdown is just a wrapping around code.
bool isLesson(const QString& file);

/// An error names its line.
std::variant<Lesson, input::ReadError> parse(const QString& markdown);
std::variant<Lesson, input::ReadError> read(const QString& file);

/// The files of the lessons that are built in, in order.
QStringList builtIn();

} // namespace lanescope::lesson

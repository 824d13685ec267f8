// A guided lesson: Markdown whose comments say what the window shows. docs/teaching.md has the
// form.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"
#include "core/target/Resources.h"

#include <QStringList>
#include <variant>

namespace lanescope::lesson {

/// Something that a page's words rely on.
struct Claim {
  int line = 0;
  QStringList words;
};

/// What the reader is to make true by editing the input.
struct Goal {
  QString title;
  Claim claim;
};

/// A question. Its answer, and all panes but the source, stay hidden until the reader has chosen.
struct Prediction {
  QStringList choices;
  qsizetype right = 0;
  QString answer;
};

/// Each setting holds from one page to the next, but for the value and the line.
struct Page {
  int line = 0;
  QString markdown;
  /// With the replacements of this page and those before it.
  QString input;
  /// The pipeline and flags can come only from the input's RUN line, and so are confined.
  int runLine = 0;
  QString cpu;
  bool lower = false;
  /// A number, `last`, a pass, or `before:` and a pass.
  QString step = "0";
  QString function;
  QString value;
  /// Of GPU source; 0 for none.
  int sourceLine = 0;
  /// Which of the program's launches is on show, from 1; 0 if the program is not run.
  std::size_t launch = 0;
  /// Among all those of the launch.
  std::uint64_t wave = 0;
  /// It comes to the front among the usual panes.
  QString pane;
  /// If there are any, no others are shown.
  QStringList panes;
  /// An attribute, `divergence`, `cost` or the key of a measure.
  QString colour;
  /// Why is asked about it.
  std::optional<target::Resource> resource;
  std::vector<Claim> claims;
  std::optional<Prediction> prediction;
  std::vector<Goal> goals;
  /// An input that meets the goals. The next page starts from it.
  QString solution;
};

struct Lesson {
  input::Input inputOf(const Page& page) const;

  /// Whether any page runs the program.
  bool runsProgram() const;
  /// Such a lesson is ours, and so may run its program unasked.
  bool isBuiltIn() const { return file.startsWith(":/"); }

  QString file;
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

struct Series {
  QString title;
  QStringList files;
};

std::vector<Series> builtInSeries();
/// The files of all those, in order.
QStringList builtIn();
/// That file or, if there is none, the built-in lesson whose file has that name.
QString find(const QString& name);
/// The lesson after that one, among those that are built in or in its folder; or nothing.
QString nextAfter(const QString& file);

} // namespace lanescope::lesson

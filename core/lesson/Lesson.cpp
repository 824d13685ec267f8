#include "core/lesson/Lesson.h"

#include "core/sandbox/Shell.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QTextStream>
#include <map>

namespace lanescope::lesson {
namespace {

constexpr qint64 largest = 1 << 20;

class Parser {
public:
  /// Returns what is wrong with the line, or nothing.
  QString take(const QString& line, int number) {
    static const QRegularExpression opening(R"(^```\S*\s+input=([-\w.]+)\s*$)");
    static const QRegularExpression directive(R"(^\s*<!--\s*(show|replace|claim)\b(.*?)-->\s*$)");
    if (inInput_) {
      inInput_ = line.trimmed() != "```";
      input_ += inInput_ ? line + '\n' : "";
    } else if (const auto fence = opening.match(line); fence.hasMatch()) {
      inInput_ = true;
      return std::exchange(lesson.inputName, fence.captured(1)).isEmpty() && lesson.pages.empty()
                 ? ""
                 : "a lesson has one input, before its first page";
    } else if (const auto found = directive.match(line); found.hasMatch()) {
      const auto stages = sandbox::splitStages("- " + found.captured(2).toStdString());
      if (!stages || stages->size() != 1 || !stages->front().redirections.empty())
        return "a quote is left open, or one of < > | ; & stands outside quotes";
      QStringList words;
      for (const std::string& word : stages->front().words)
        words << QString::fromStdString(word);
      return obey(found.captured(1), words.mid(1), number);
    } else if (line.startsWith("# ") && lesson.title.isEmpty()) {
      lesson.title = line.mid(2).trimmed();
    } else {
      (lesson.pages.empty() ? preface_ : lesson.pages.back().markdown) += line + '\n';
    }
    return {};
  }

  Lesson lesson;

private:
  QString obey(const QString& verb, const QStringList& words, int number) {
    if (verb == "show")
      return turnPage(words, number);
    if (lesson.pages.empty())
      return verb + " must follow a show";
    Page& page = lesson.pages.back();
    if (verb == "claim") {
      page.claims.push_back({number, words});
      return {};
    }
    if (words.size() != 2 || words[0].isEmpty() || page.input.count(words[0]) != 1)
      return "replace takes a text that the input has once, and another";
    page.input.replace(words[0], words[1]);
    return {};
  }

  QString turnPage(const QStringList& settings, int number) {
    if (lesson.inputName.isEmpty())
      return "the input must come first, in a fence such as ```llvm input=kernel.ll";
    Page page = lesson.pages.empty() ? Page{.input = input_} : lesson.pages.back();
    page.line = number;
    page.markdown = std::exchange(preface_, {});
    page.value.clear();
    page.claims.clear();
    const std::map<QString, QString*> texts{{"step", &page.step},
                                            {"function", &page.function},
                                            {"value", &page.value},
                                            {"pane", &page.pane},
                                            {"colour", &page.colour}};
    for (const QString& setting : settings) {
      const QString name = setting.section('=', 0, 0);
      const QString value = setting.section('=', 1);
      if (texts.contains(name))
        *texts.at(name) = value;
      else if (name == "run" && value.toInt() > 0)
        page.runLine = value.toInt();
      else if (setting == "lower")
        page.lower = true;
      else if (setting == "restore")
        page.input = input_;
      else
        return "show does not take '" + setting + '\'';
    }
    lesson.pages.push_back(std::move(page));
    return {};
  }

  QString input_;
  QString preface_;
  bool inInput_ = false;
};

} // namespace

input::Input Lesson::inputOf(const Page& page) const {
  return {.name = inputName, .bytes = page.input.toUtf8()};
}

plan::Request requestOf(const Page& page) {
  return {.runLine = page.runLine > 0 ? std::optional(page.runLine) : std::nullopt,
          .lower = page.lower};
}

bool isLesson(const QString& file) {
  QFile source(file);
  return file.endsWith(".md") && source.open(QIODevice::ReadOnly) &&
         QTextStream(&source).read(largest).contains(QRegularExpression(R"(<!--\s*show\b)"));
}

std::variant<Lesson, input::ReadError> parse(const QString& markdown) {
  Parser parser;
  for (int number = 1; const QString& line : markdown.split(QRegularExpression("\r\n?|\n"))) {
    if (const QString error = parser.take(line, number); !error.isEmpty())
      return input::ReadError{QString::number(number) + ": " + error};
    ++number;
  }
  if (parser.lesson.pages.empty())
    return input::ReadError{"1: a lesson needs an input, and then a <!-- show --> for each page"};
  return parser.lesson;
}

std::variant<Lesson, input::ReadError> read(const QString& file) {

  QFile source(file);
  if (!source.open(QIODevice::ReadOnly) || source.size() > largest)
    return input::ReadError{"cannot read " + file + ": " +
                            (source.isOpen() ? "a lesson may have 1 MiB" : source.errorString())};
  auto parsed = parse(QTextStream(&source).read(largest));
  if (auto* error = std::get_if<input::ReadError>(&parsed))
    error->message.prepend(file + ':');
  return parsed;
}

QStringList builtIn() {
  QStringList files;
  for (const QFileInfo& info : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
    files << info.filePath();
  return files;
}

} // namespace lanescope::lesson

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

/// By their names, with 10 after 9.
QStringList lessonsIn(const QString& folder) {
  QStringList files;
  for (const QFileInfo& info : QDir(folder).entryInfoList({"*.md"}, QDir::Files))
    if (isLesson(info.filePath()))
      files << info.absoluteFilePath();
  std::ranges::sort(files, {}, [](const QString& file) {
    const QString name = QFileInfo(file).fileName();
    return std::pair(name.section(QRegularExpression("\\D"), 0, 0).toULongLong(), name);
  });
  return files;
}

class Parser {
public:
  /// Returns what is wrong with the line, or nothing.
  QString take(const QString& line, int number) {
    static const QRegularExpression opening(R"(^```\S*\s+input=([-\w.]+)\s*$)");
    static const QRegularExpression directive(
        R"(^\s*<!--\s*(show|replace|claim|predict|task|solution)\b(.*?)-->\s*$)");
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
      text() += line + '\n';
    }
    return {};
  }

  Lesson lesson;

private:
  QString& text() {
    if (lesson.pages.empty())
      return preface_;
    Page& page = lesson.pages.back();
    return page.prediction ? page.prediction->answer : page.markdown;
  }

  QString obey(const QString& verb, const QStringList& words, int number) {
    if (verb == "show")
      return turnPage(words, number);
    if (lesson.pages.empty())
      return verb + " must follow a show";
    Page& page = lesson.pages.back();
    if (verb == "predict")
      return ask(page, words);
    if (verb == "claim")
      page.claims.push_back({number, words});
    else if (verb == "task" && words.size() < 3)
      return "task takes a title and a claim";
    else if (verb == "task")
      page.goals.push_back({words.first(), {number, words.mid(1)}});
    else if (verb == "replace")
      return page.solution.isEmpty() ? replace(page.input, verb, words)
                                     : "replace must come before solution";
    else
      return replace(page.solution.isEmpty() ? page.solution = page.input : page.solution, verb,
                     words);
    return {};
  }

  static QString replace(QString& input, const QString& verb, QStringList words) {
    words.replaceInStrings("⏎", "\n");
    if (words.size() != 2 || words[0].isEmpty() || input.count(words[0]) != 1)
      return verb + " takes a text that the input has once, and another";
    input.replace(words[0], words[1]);
    return {};
  }

  static QString ask(Page& page, QStringList choices) {
    constexpr qsizetype mostChoices = 6;
    const auto isRight = [](const QString& choice) { return choice.startsWith('*'); };
    if (page.prediction || choices.size() < 2 || choices.size() > mostChoices ||
        std::ranges::count_if(choices, isRight) != 1)
      return "a page has one predict, with two to six choices, of which the right one starts with "
             "*";
    const qsizetype right = std::ranges::find_if(choices, isRight) - choices.begin();
    choices[right].remove(0, 1);
    page.prediction = {choices, right, {}};
    return {};
  }

  QString turnPage(const QStringList& settings, int number) {
    if (lesson.inputName.isEmpty())
      return "the input must come first, in a fence such as ```llvm input=kernel.ll";
    Page page = lesson.pages.empty() ? Page{.input = input_} : lesson.pages.back();
    page.line = number;
    page.markdown = std::exchange(preface_, {});
    page.value.clear();
    page.sourceLine = 0;
    page.resource.reset();
    page.claims.clear();
    page.prediction.reset();
    page.goals.clear();
    if (!page.solution.isEmpty())
      page.input = std::exchange(page.solution, {});
    for (const QString& setting : settings)
      if (!set(page, setting))
        return "show does not take '" + setting + '\'';
    lesson.pages.push_back(std::move(page));
    return {};
  }

  bool set(Page& page, const QString& setting) const {
    const QString name = setting.section('=', 0, 0);
    const QString value = setting.section('=', 1);
    bool isNumber = false;
    const int number = value.toInt(&isNumber);
    isNumber = isNumber && number >= 0;
    const std::map<QString, QString*> texts{{"step", &page.step},
                                            {"function", &page.function},
                                            {"value", &page.value},
                                            {"colour", &page.colour}};
    static const QRegularExpression cpu("^[a-z][a-z_0-9]*$");
    if (texts.contains(name))
      *texts.at(name) = value;
    else if (name == "pane")
      std::tie(page.pane, page.panes) = std::pair(value, QStringList());
    else if (name == "panes" && value.count(',') < 4)
      std::tie(page.pane, page.panes) = std::pair(QString(), value.split(',', Qt::SkipEmptyParts));
    else if (name == "cpu" && value.contains(cpu))
      page.cpu = value;
    else if (name == "why")
      return (page.resource = target::resourceNamed(value.toStdString())).has_value();
    else if (name == "run" && number > 0)
      page.runLine = number;
    else if (name == "line" && number > 0)
      page.sourceLine = number;
    else if (name == "launch" && isNumber)
      page.launch = number;
    else if (name == "wave" && isNumber)
      page.wave = number;
    else if (setting == "lower")
      page.lower = true;
    else if (setting == "restore")
      page.input = input_;
    else
      return false;
    return true;
  }

  QString input_;
  QString preface_;
  bool inInput_ = false;
};

} // namespace

input::Input Lesson::inputOf(const Page& page) const {
  return {.name = inputName, .bytes = page.input.toUtf8()};
}

bool Lesson::runsProgram() const {
  return std::ranges::any_of(pages, [](const Page& page) { return page.launch > 0; });
}

plan::Request requestOf(const Page& page) {
  plan::Request request{.runLine = page.runLine > 0 ? std::optional(page.runLine) : std::nullopt,
                        .lower = page.lower};
  if (!page.cpu.isEmpty())
    request.overrides.cpu = page.cpu.toStdString();
  return request;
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
  for (const Page& page : parser.lesson.pages)
    if (page.goals.empty() != page.solution.isEmpty() || (page.prediction && !page.goals.empty()))
      return input::ReadError{QString::number(page.line) +
                              ": task and solution go together, on a page with no predict"};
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
  else
    std::get<Lesson>(parsed).file = file;
  return parsed;
}

std::vector<Series> builtInSeries() {
  return {{"A first GPU course", lessonsIn(":/lessons/1-first-course")},
          {"Inside the compiler", lessonsIn(":/lessons/2-inside-the-compiler")}};
}

QStringList builtIn() {
  QStringList files;
  for (const Series& series : builtInSeries())
    files << series.files;
  return files;
}

QString find(const QString& name) {
  for (const QString& file : builtIn())
    if (QFileInfo(file).fileName() == name && !QFileInfo::exists(name))
      return file;
  return name;
}

QString nextAfter(const QString& file) {
  const QFileInfo info(file);
  const QStringList all = file.startsWith(":/") ? builtIn() : lessonsIn(info.absolutePath());
  const qsizetype place = all.indexOf(info.absoluteFilePath());
  return place < 0 ? QString() : all.value(place + 1);
}

} // namespace lanescope::lesson

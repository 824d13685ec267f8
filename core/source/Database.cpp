#include "core/source/Database.h"

#include "core/sandbox/Shell.h"
#include "core/source/Outline.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace lanescope::source {
namespace {

QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Flags wordsIn(const QByteArray& command) {
  const auto stages = sandbox::splitStages(QByteArray(command).replace('\n', ' ').toStdString());
  return stages && !stages->empty() ? stages->back().words : Flags();
}

/// Without the compiler and what it writes. CMake gives nvcc its folders in a file.
Flags argumentsOf(const QJsonObject& entry, const QDir& folder) {
  Flags words = wordsIn(entry["command"].toString().toUtf8());
  if (entry.contains("arguments"))
    words.clear();
  for (const auto& word : entry["arguments"].toArray())
    words.push_back(word.toString().toStdString());
  Flags arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const bool last = i + 1 == words.size();
    if (const bool named = !last && isOneOf(words[i], {"--options-file", "-optf"});
        named || words[i].starts_with('@')) {
      const std::string file = named ? words[++i] : words[i].substr(1);
      for (const std::string& word :
           wordsIn(contentsOf(folder.filePath(QString::fromStdString(file)))))
        arguments.push_back(word);
    } else if (isOneOf(words[i], {"-o", "-MF", "-MT", "-MQ"})) {
      ++i;
    } else {
      arguments.push_back(words[i]);
    }
  }
  return arguments;
}

Listed vet(Choices choices, const QDir& folder, const QString& database) {
  static const QRegularExpression harmless(
      "^-(f(no-)?(fast-math|finite-math-only|gpu-rdc|gpu-flush-denormals-to-zero|unroll-loops|"
      "gpu-approx-transcendentals|strict-aliasing|(un)?signed-char|vectorize|slp-vectorize)|"
      "ffp-contract=[a-z-]+|m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)|"
      "mcode-object-version=\\d|-gpu-max-threads-per-block=\\d+|cl-[\\w=.-]+)$");
  static const QRegularExpression hostsOwn(
      "^([^-]|-[WgwlLM]|-fPI[CE]$|-fpi[ce]$|-pthread$|-pedantic)");
  const Flags all = std::exchange(choices.flags, {});
  QStringList taken;
  QStringList left;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string& name = all[i];
    const bool valued = formOfSourceFlag(name) == FlagForm::ValueFollows && i + 1 < all.size();
    const QString flag = QString::fromStdString(name);
    QString value = valued ? QString::fromStdString(all[++i]) : QString();
    const bool isPath = isOneOf(name, {"-I", "-isystem", "-iquote", "-idirafter", "-include"});
    // A header that is not beside the build is searched for.
    if (isPath && (name != "-include" || folder.exists(value)))
      value = QDir::cleanPath(folder.absoluteFilePath(value));
    const QString spelt = (flag + (flag.size() > 2 ? " " : "") + value).trimmed();
    // To clang, a word that starts with @ is a file of further flags.
    if (valued ? (isPath || isOneOf(name, {"-D", "-U", "--std"})) && !value.startsWith('@')
               : flag.contains(harmless)) {
      choices.flags.push_back(name);
      if (valued)
        choices.flags.push_back(value.toStdString());
      taken << spelt;
    } else if (!flag.contains(hostsOwn)) {
      left << spelt;
    }
  }
  QString text = "The flags are from " + database;
  if (!taken.empty())
    text += "\n  taken: " + taken.join(' ');
  if (!left.empty())
    text += "\n  left out: " + left.join(' ');
  return {std::move(choices), trace::Diagnostic{.severity = trace::Severity::Warning,
                                                .text = text.toStdString(),
                                                .topic = trace::Topic::Note}};
}

/// No note if it does not list the file.
Listed lookUp(const QString& database, const QFileInfo& file) {
  const QByteArray bytes = contentsOf(database);
  if (bytes.isEmpty())
    return {};
  QJsonParseError error;
  const QJsonDocument document =
      QJsonDocument::fromJson(bytes.startsWith("\xEF\xBB\xBF") ? bytes.mid(3) : bytes, &error);
  if (!document.isArray())
    return {.note = trace::Diagnostic{
                trace::Severity::Warning,
                (database + " was not used: " +
                 (document.isNull() ? error.errorString() : "it is no list of commands"))
                    .toStdString()}};
  for (const auto& each : document.array()) {
    const QJsonObject entry = each.toObject();
    const QDir folder(QFileInfo(database).dir().absoluteFilePath(entry["directory"].toString()));
    if (const QFileInfo listed(folder, entry["file"].toString());
        listed.fileName() == file.fileName() &&
        listed.canonicalFilePath() == file.canonicalFilePath())
      return vet(readChoices(argumentsOf(entry, folder)), folder, database);
  }
  return {};
}

} // namespace

Listed findInDatabase(const QString& path) {
  const QFileInfo file(path);
  if (!file.isFile())
    return {};
  QDir folder = file.absoluteDir();
  do {
    for (const QString& place :
         QStringList{"."} + folder.entryList({"build*", "cmake-build*"}, QDir::Dirs, QDir::Name))
      if (Listed listed =
              lookUp(QDir::cleanPath(folder.filePath(place + "/compile_commands.json")), file);
          listed.note)
        return listed;
  } while (!folder.isRoot() && folder.cdUp());
  return {};
}

} // namespace lanescope::source

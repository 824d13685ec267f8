#include "core/source/HostCode.h"

#include "core/sandbox/Child.h"
#include "core/source/Dialect.h"
#include "core/source/LostMacros.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <fstream>

namespace lanescope::source {
namespace {

using trace::Diagnostic;

/// From this round on whole bodies go, and a few rounds later we give up.
constexpr int roundsOfCare = 8;
constexpr int mostRounds = 14;
constexpr int deepestMacro = 6;

/// The name in an #include, or nothing for another directive.
std::string includedBy(const Outline& code, Span directive) {
  static const QRegularExpression include(R"(^#\s*include\s*[<"]([^>"]+))");
  return include
      .match(QString::fromStdString(
          code.text().substr(directive.begin, directive.end - directive.begin)))
      .captured(1)
      .toStdString();
}

/// What the message has first between quotes, without its scope.
std::string quotedIn(const std::string& message) {
  static const QRegularExpression quoted(R"('(?:[\w:]*::)?([^']+)')");
  return quoted.match(QString::fromStdString(message)).captured(1).toStdString();
}

bool definesTypeOrConstant(const Outline& code, const Outline::Declaration& declaration) {
  return !declaration.parameters &&
         (declaration.body ||
          std::ranges::any_of(std::array{"typedef", "using", "enum", "const", "constexpr"},
                              [&](const char* word) {
                                return code.find(declaration.whole, word) < declaration.whole.end;
                              }));
}

std::string spell(const Location& at) {
  return (at.file == mainFile ? "line "
                              : std::filesystem::path(at.file).filename().string() + ':') +
         std::to_string(at.place.line);
}

Diagnostic noteAt(const Location& at, std::string text) {
  return {.severity = trace::Severity::Warning,
          .text = std::move(text),
          .place = at.file == mainFile ? at.place : trace::Place(),
          .topic = trace::Topic::Note};
}

} // namespace

HostCode::HostCode(std::string_view text, SystemFolders system) : system_(std::move(system)) {
  files_.emplace(mainFile, File{Outline(std::string(text))});
}

const std::string& HostCode::text() const {
  return files_.at(std::string(mainFile)).code.text();
}

bool HostCode::changedAny() const {
  return std::ranges::any_of(files_, [](const auto& each) { return each.second.changed; });
}

HostCode::File* HostCode::fileOf(const std::string& name) {
  const QFileInfo info(QString::fromStdString(name));
  const std::string key = name == mainFile ? name : info.canonicalFilePath().toStdString();
  if (const auto known = files_.find(key); known != files_.end())
    return &known->second;
  QFile file(info.filePath());
  if (!info.isFile() || system_.hold(key) || !file.open(QIODevice::ReadOnly))
    return nullptr;
  return &files_.emplace(key, File{Outline(file.readAll().toStdString())}).first->second;
}

void HostCode::learnWords() {
  for (const auto& [name, file] : files_)
    macros_.learn(file.code);
  macros_.addThoseHolding(words_.deviceMarks);
  for (const auto& [name, file] : files_)
    words_.learn(file.code);
  macros_.addThoseHolding(words_.templateKernels);
  // A macro may be given the kernel's name, or put it together.
  Vocabulary::Names launchers{"<<<", "hipLaunchKernelGGL"};
  macros_.addThoseHolding(launchers);
  launchers.erase("hipLaunchKernelGGL");
  if (!words_.templateKernels.empty())
    words_.templates.merge(launchers);
  macros_.addThoseHolding(words_.templates);
}

void HostCode::readHeaders(const std::vector<std::string>& headers) {
  std::set<std::string> absent;
  for (const std::string& header : headers)
    if (!fileOf(header) && !QFileInfo::exists(QString::fromStdString(header)))
      absent.insert(header);
  learnWords();
  for (auto& [name, file] : files_)
    for (const Span directive : file.code.directives()) {
      const std::string header = includedBy(file.code, directive);
      // The same spelling may find a file from one folder and none from another.
      if (absent.contains(header.starts_with("./") ? header.substr(2) : header) &&
          (name == mainFile ||
           !QFileInfo(QString::fromStdString(name)).dir().exists(QString::fromStdString(header)))) {
        const auto before = std::string_view(file.code.text()).substr(0, directive.begin);
        dropInclude({name, {static_cast<int>(std::ranges::count(before, '\n')) + 1, 1}}, header);
      }
    }
  commit();
}

/// `name` is that of a missing header, or empty for one that does not compile.
bool HostCode::dropInclude(const Location& at, const std::string& name) {
  File* file = fileOf(at.file);
  if (!file)
    return false;
  const Span line{file->code.byteAt(at.place.line, 1), file->code.byteAt(at.place.line + 1, 1)};
  const auto directive = std::ranges::find_if(file->code.directives(),
                                              [&](Span each) { return line.holds(each.begin); });
  if (directive == file->code.directives().end() || includedBy(file->code, *directive).empty())
    return false;
  file->edits.push_back({*directive, ""});
  if (!name.empty() &&
      std::ranges::count(missing_, name, [](auto& each) { return each.first; }) == 0)
    missing_.emplace_back(name, at);
  return true;
}

std::optional<HostCode::Loss> HostCode::lossFor(const Complaint& error) {
  // A file that defines a name of the headers itself is better served without them.
  const bool clashes = error.message.find("redefinition") != std::string::npos &&
                       std::ranges::any_of(error.related, [&](const Location& each) {
                         return system_.hold(each.file);
                       });
  for (const Location& at : error.origins) {
    File* file = fileOf(at.file);
    if (!file)
      continue;
    const std::size_t byte = file->code.byteAt(at.place.line, at.place.column);
    const auto* declaration = file->code.declarationAround(file->code.tokenAt(byte));
    if (std::ranges::any_of(file->code.directives(), [&](Span each) { return each.holds(byte); }) ||
        (clashes && declaration && definesTypeOrConstant(file->code, *declaration)))
      return std::nullopt;
    Mend mended = mend(
        file->code, words_,
        {byte, error.message.starts_with("expected ';'"), lostCode(), rounds_ >= roundsOfCare});
    if (mended.edits.empty())
      return std::nullopt;
    file->edits.insert(file->edits.end(), mended.edits.begin(), mended.edits.end());
    return Loss{error, at, std::move(mended), lostCode()};
  }
  for (const Location& at : error.includers)
    if (dropInclude(at, ""))
      return Loss{error, at, {}, lostCode()};
  return std::nullopt;
}

/// The error for which something was left out that `error` then missed; or itself.
Complaint HostCode::rootOf(const Complaint& error, std::size_t among) const {
  const bool byStandIn = error.diagnostic.text.find(standInPrefix) != std::string::npos;
  const std::string name = quotedIn(error.message);
  for (std::size_t i = 0; i < among; ++i) {
    const Loss& loss = losses_[i];
    const auto isMark = [&](const Location& at) {
      return at.file == loss.place.file && at.place.line == loss.mend.markedLine;
    };
    if (byStandIn ? std::ranges::any_of(error.origins, isMark) ||
                        std::ranges::any_of(error.related, isMark)
                  : loss.mend.names.contains(name))
      return rootOf(loss.cause, i);
  }
  return error;
}

bool HostCode::respell(const std::vector<Complaint>& complaints) {
  for (const Complaint& each : complaints) {
    const Location& at = each.origins.front();
    File* file = each.isError() ? fileOf(at.file) : nullptr;
    if (!file)
      continue;
    const std::vector<Edit> edits = source::respell(
        file->code, file->code.byteAt(at.place.line, at.place.column), each.message);
    file->edits.insert(file->edits.end(), edits.begin(), edits.end());
    const Diagnostic warning{.severity = trace::Severity::Warning,
                             .text = (at.file == mainFile ? "" : spell(at) + ": ") + each.message +
                                     ". nvcc takes this, and it has nvcc's meaning here",
                             .place = each.diagnostic.place};
    if (!edits.empty() && std::ranges::none_of(respelt_, [&](const Diagnostic& told) {
          return told.text == warning.text && told.place.line == warning.place.line;
        }))
      respelt_.push_back(warning);
  }
  return commit();
}

bool HostCode::expandMacros(const std::vector<Complaint>& complaints) {
  if (expansions_ == deepestMacro)
    return false;
  for (const Complaint& each : complaints)
    for (const Location& at : each.origins)
      if (File* file = each.isError() ? fileOf(at.file) : nullptr) {
        if (auto edit = macros_.expand(file->code,
                                       file->code.byteAt(at.place.line, at.place.column), words_))
          file->edits.push_back(std::move(*edit));
        break;
      }
  const bool any = commit();
  expansions_ += any ? 1 : 0;
  return any;
}

/// In a round of its own, since clang misreads all that follows such a macro.
bool HostCode::dropLostMacros(const std::vector<Complaint>& complaints) {
  if (missing_.empty())
    return false;
  for (const Complaint& each : complaints) {
    const Location& at = each.origins.front();
    if (File* file = each.isError() ? fileOf(at.file) : nullptr)
      if (auto edit = withoutLostMacro(file->code, words_,
                                       file->code.byteAt(at.place.line, at.place.column))) {
        file->edits.push_back(std::move(*edit));
        losses_.push_back({each, at});
      }
  }
  return commit();
}

bool HostCode::leaveOut(const std::vector<Complaint>& complaints) {
  if (expandMacros(complaints) || dropLostMacros(complaints))
    return true;
  std::vector<Loss> lost;
  std::vector<const Complaint*> errors;
  std::vector<const Complaint*> refused;
  for (const Complaint& each : complaints) {
    // The second follows from a `return` that clang could not read.
    if (!each.isError() || (!errors.empty() && each.message.starts_with("no return statement")))
      continue;
    errors.push_back(&each);
    if (each.message.find("' file not found") != std::string::npos &&
        dropInclude(each.origins.front(), quotedIn(each.message)))
      continue;
    if (auto loss = lossFor(each))
      lost.push_back(std::move(*loss));
    else
      refused.push_back(&each);
  }
  if (refused.empty() && ++rounds_ <= mostRounds && commit()) {
    std::ranges::move(lost, std::back_inserter(losses_));
    return true;
  }
  // An error outside any function may be the cause of the device's.
  std::erase_if(lost, [](const Loss& loss) { return loss.mend.markedLine > 0 || loss.later; });
  if (!refused.empty())
    std::erase_if(errors, [&](const Complaint* each) {
      return std::ranges::count(refused, each) == 0 &&
             std::ranges::none_of(lost, [&](const Loss& loss) {
               return loss.cause.diagnostic.text == each->diagnostic.text &&
                      std::ranges::any_of(refused, [&](const Complaint* device) {
                        return loss.mend.edits.empty() ||
                               loss.mend.names.contains(quotedIn(device->message));
                      });
             });
    });
  for (const Complaint* each : errors)
    if (const Diagnostic root = rootOf(*each, losses_.size()).diagnostic;
        std::ranges::count(obstacles_, root.text, &Diagnostic::text) == 0)
      obstacles_.push_back(root);
  return false;
}

bool HostCode::commit() {
  bool any = false;
  for (auto& [name, file] : files_)
    if (std::string text = edited(file.code, std::exchange(file.edits, {}));
        text != file.code.text()) {
      file.code = Outline(std::move(text));
      any = file.changed = true;
    }
  return any;
}

std::vector<std::string> HostCode::flags() {
  std::vector<std::string> flags;
  if (lostCode())
    flags = {"-w", "-Wno-invalid-constexpr"};
  if (lostCode() || !missing_.empty())
    flags.insert(flags.end(), {"-include", sandbox::ownFolder() / "include/lanescope/left_out.h"});
  for (const auto& [name, file] : files_) {
    if (!file.changed || name == mainFile)
      continue;
    const std::filesystem::path copy =
        (copies_ ? *copies_ : copies_.emplace()).path() / std::to_string(flags.size());
    if (!(std::ofstream(copy, std::ios::binary) << file.code.text() << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + copy.string());
    flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", name + ';' + copy.string()});
  }
  return flags;
}

bool HostCode::reached(std::string_view module) {
  if (!lostCode() || module.find("%struct." + std::string(standInPrefix)) == std::string_view::npos)
    return false;
  for (std::size_t i = 0; i < losses_.size(); ++i)
    if (losses_[i].mend.markedLine == 0 &&
        std::ranges::any_of(losses_[i].mend.edits,
                            [](const Edit& edit) { return edit.text.starts_with(standInPrefix); }))
      obstacles_.push_back(rootOf(losses_[i].cause, i).diagnostic);
  return true;
}

std::vector<Diagnostic> HostCode::notes(bool opened) const {
  std::vector<Diagnostic> notes = respelt_;
  std::string names;
  for (const auto& [name, at] : missing_)
    names += (names.empty() ? "'" : ", '") + name + '\'';
  if (!missing_.empty())
    notes.push_back(
        noteAt(missing_.front().second,
               names +
                   (missing_.size() == 1 ? " was not found, and is left out"
                                         : " were not found, and are left out") +
                   (opened ? "" : ". If the kernels need a header, give its folder with -I")));
  if (!opened || !lostCode())
    return notes;

  constexpr std::size_t mostListed = 20;
  std::vector<std::string> lines;
  for (const Loss& loss : losses_)
    if (std::string line = spell(loss.place) + ": " +
                           loss.cause.message.substr(0, loss.cause.message.find("; did you mean"));
        !loss.later && std::ranges::count(lines, line) == 0)
      lines.push_back(std::move(line));
  std::string text = "Host code that does not compile is left out. The kernels are whole";
  for (std::size_t i = 0; i < std::min(lines.size(), mostListed); ++i)
    text += "\n  " + lines[i];
  if (lines.size() > mostListed)
    text += "\n  and " + std::to_string(lines.size() - mostListed) + " more";
  notes.push_back(noteAt(losses_.front().place, text));
  std::set<std::string> told;
  for (const Loss& loss : losses_)
    if (const std::string& kernel = loss.mend.lostKernel;
        !kernel.empty() && told.insert(kernel).second)
      notes.push_back(
          noteAt(loss.place, "A use of '" + kernel +
                                 "' is left out, so an instance of a template kernel may be "
                                 "missing. An explicit instantiation brings it back"));
  return notes;
}

} // namespace lanescope::source

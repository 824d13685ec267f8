#include "core/source/Reports.h"

#include "core/sandbox/Shell.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <QRegularExpression>
#include <algorithm>
#include <charconv>
#include <map>
#include <unordered_map>
#include <utility>

namespace lanescope::source {
namespace {

/// The number that follows `label`, or nothing.
std::optional<std::uint32_t> numberAfter(std::string_view line, std::string_view label) {
  const std::size_t at = line.rfind(label);
  std::uint32_t number = 0;
  if (at == std::string_view::npos ||
      std::from_chars(line.data() + at + label.size(), line.data() + line.size(), number).ec !=
          std::errc())
    return std::nullopt;
  return number;
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code unused;
  return std::filesystem::weakly_canonical(path, unused);
}

/// The path that a DIFile holds.
std::string pathIn(std::string_view node) {
  std::vector<std::string> parts;
  for (const std::string_view label : {"filename: ", "directory: "}) {
    const std::size_t at = node.find(label);
    const std::string_view rest =
        at == std::string_view::npos ? "" : node.substr(at + label.size());
    parts.push_back(
        rest.empty() ? ""
                     : text::unquoteName('@' + std::string(rest.substr(0, rest.find('"', 1) + 1))));
  }
  return parts[0] == mainFile ? parts[0] : (std::filesystem::path(parts[1]) / parts[0]).string();
}

} // namespace

std::vector<Complaint> readComplaints(std::string_view said) {
  static const QRegularExpression opening(
      R"(^(?:(\S.*?):(\d+):(\d+): |[^ ]*: )?(?:fatal )?(error|warning|note): (.*))");
  static const QRegularExpression includer(R"(^In file included from (.*):(\d+):$)");
  static const QRegularExpression total(R"(^\d+ (error|warning)s? .*generated)");
  static const QRegularExpression outwards("^(in |while |called by )");
  std::vector<Complaint> all;
  // clang says how a header was reached only where that differs from the last time.
  std::map<std::string, std::vector<Location>> includersOf;
  std::vector<Location> includers;
  for (const QString& line :
       QString::fromUtf8(said.data(), std::ssize(said)).split('\n', Qt::SkipEmptyParts)) {
    if (const auto from = includer.match(line); from.hasMatch()) {
      includers.insert(includers.begin(),
                       {from.captured(1).toStdString(), {from.captured(2).toInt(), 1}});
      continue;
    }
    const auto match = opening.match(line);
    const Location at{match.captured(1).toStdString(),
                      {match.captured(2).toInt(), match.captured(3).toInt()}};
    if (match.hasMatch() && !includers.empty())
      includersOf[at.file] = std::exchange(includers, {});
    if (match.hasMatch() && match.captured(4) != "note") {
      const QString text = at.file == mainFile
                               ? match.captured(5)
                               : line.left(line.indexOf(": ") + 2) + match.captured(5);
      all.push_back(
          {{match.captured(4) == "error" ? trace::Severity::Error : trace::Severity::Warning,
            (match.capturedStart(4) == 0 ? match.captured(5) : text).toStdString()},
           match.captured(5).toStdString(),
           {at},
           includersOf[at.file]});
    } else if (!all.empty() && !line.contains(total)) {
      all.back().diagnostic.text += '\n' + line.toStdString();
      if (match.hasMatch())
        (match.captured(5).contains(outwards) ? all.back().origins : all.back().related)
            .push_back(at);
    }
  }
  for (Complaint& each : all)
    for (const auto* places : {&each.origins, &each.includers})
      if (const auto own = std::ranges::find(*places, mainFile, &Location::file);
          own != places->end() && each.diagnostic.place.line == 0)
        each.diagnostic.place = own->place;
  return all;
}

std::vector<std::string> readCompilerWords(std::string_view said) {
  for (const std::string_view line : text::splitLines(said))
    if (line.find("\"-cc1\"") != std::string_view::npos)
      if (const auto stages = sandbox::splitStages(line); stages && !stages->empty())
        return stages->front().words;
  return {};
}

std::vector<std::string> readDependencies(std::string_view rule) {
  static const QRegularExpression word(R"((?:\\.|[^\s\\])+)");
  static const QRegularExpression escape(R"(\\([ #])|\$(\$))");
  std::vector<std::string> files;
  for (const auto& match : word.globalMatch(QString::fromUtf8(rule.data(), std::ssize(rule))))
    if (!match.captured().endsWith(':'))
      files.push_back(match.captured().replace(escape, "\\1\\2").toStdString());
  return files;
}

SystemFolders::SystemFolders(const std::vector<std::string>& compilerWords) {
  for (std::size_t i = 1; i < compilerWords.size(); ++i)
    if (const std::string& flag = compilerWords[i - 1];
        flag.starts_with('-') && (flag.ends_with("isystem") || flag == "-idirafter"))
      folders_.push_back(resolved(compilerWords[i]));
}

bool SystemFolders::hold(std::string_view file) const {
  const std::filesystem::path path = resolved(file);
  return file != mainFile && std::ranges::any_of(folders_, [&](const auto& folder) {
           return std::ranges::mismatch(folder, path).in1 == folder.end();
         });
}

Authorship readAuthorship(std::string_view module, const SystemFolders& system) {
  const std::vector<std::string_view> lines = text::splitLines(module);
  std::unordered_map<std::uint32_t, std::string_view> nodes;
  for (const std::string_view line : lines)
    if (const auto number = numberAfter(line.substr(0, line.find(' ')), "!");
        number && line.starts_with('!'))
      nodes[*number] = line;
  const auto nodeAfter = [&](std::string_view line, std::string_view label) {
    const auto number = numberAfter(line, label);
    return number ? nodes[*number] : std::string_view();
  };

  Authorship read;
  std::vector<trace::SourceLines>& functions = read.lines;
  bool inside = false;
  bool awaitsPlace = false;
  for (const std::string_view line : lines) {
    const bool goesOn = line.starts_with("   ") || line.starts_with("  ]");
    if (line.starts_with("define ")) {
      const auto tokens = text::tokenise(line);
      const auto name = std::ranges::find(tokens, text::Token::Kind::Global, &text::Token::kind);
      const std::string file = pathIn(nodeAfter(nodeAfter(line, "!dbg !"), "file: !"));
      inside = name != tokens.end() && file == mainFile;
      awaitsPlace = false;
      if (inside)
        functions.push_back(
            {.function = text::unquoteName(name->in(line)),
             .first = numberAfter(nodeAfter(line, "!dbg !"), " line: ").value_or(0)});
      if (name != tokens.end() && (file.empty() || system.hold(file)) &&
          line.substr(0, line.find('@')).find("_kernel ") == std::string_view::npos)
        read.helpers.push_back(text::unquoteName(name->in(line)));
      else
        ++read.ownFunctions;
    } else if (inside && line.starts_with("  ") && !goesOn) {
      functions.back().lines.push_back(0);
      awaitsPlace = true;
    }
    // A switch has its location on its last line.
    if (const auto number = numberAfter(nodeAfter(line, "!dbg !"), "(line: ");
        number && std::exchange(awaitsPlace, false))
      functions.back().lines.back() = *number;
  }
  return read;
}

} // namespace lanescope::source

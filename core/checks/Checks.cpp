#include "core/checks/Checks.h"

#include "core/text/Lines.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace lanescope::checks {
namespace {

using text::nowhere;

bool isWordPart(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '-';
}
bool isBlank(char c) {
  return c == ' ' || c == '\t';
}

int numberAt(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The first directive on a line.
std::optional<Check> readDirective(std::string_view line, const Flags& request) {
  work::checkStop();
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && isWordPart(line[end]);)
      ++end;
    const std::string_view word = line.substr(start, end - start);
    const std::size_t colon =
        line.substr(end).starts_with("{LITERAL}:") ? line.find(':', end) : end;
    if (word.empty() || colon >= line.size() || line[colon] != ':')
      continue;
    if (std::ranges::count(request.commentPrefixes, word) > 0)
      break;
    for (const std::string& prefix : request.prefixes) {
      constexpr std::array<std::string_view, 7> suffixes{"",     "-NEXT",  "-SAME", "-NOT",
                                                         "-DAG", "-LABEL", "-EMPTY"};
      if (!word.starts_with(prefix))
        continue;
      if (const std::string_view suffix = word.substr(prefix.size());
          std::ranges::count(suffixes, suffix) > 0 || suffix.starts_with("-COUNT-"))
        return Check{0, prefix, std::string(suffix),
                     std::string(text::trim(line.substr(colon + 1)))};
    }
  }
  return std::nullopt;
}

/// FileCheck shows each run of blanks as one.
int originalColumn(std::string_view line, std::string_view shown, std::size_t column) {
  std::size_t at = shown.starts_with(line) ? column : 0;
  for (std::size_t counted = at; counted < column && at < line.size(); ++counted)
    at = isBlank(line[at]) ? std::min(line.find_first_not_of(" \t", at), line.size()) : at + 1;
  return static_cast<int>(std::min(at, line.size()));
}

struct Annotation {
  /// Such as `next:12'1`.
  std::string_view label;
  char marker = ' ';
  Range range;
  std::string_view note;
};

std::vector<Annotation> readAnnotations(std::string_view dump,
                                        std::span<const std::string_view> output) {
  std::vector<Annotation> annotations;
  std::map<std::string_view, std::size_t> byLabel;
  std::string_view shown;
  std::size_t margin = 0;
  int number = 0;
  for (const std::string_view line : text::splitLines(dump)) {
    work::checkStop();
    if (line.starts_with(' ') && line.find(": ") != nowhere) {
      margin = line.find(": ") + 2;
      number = numberAt(text::trim(line)) - 1;
      shown = line.substr(margin);
      continue;
    }
    const std::size_t start = line.find_first_not_of(' ', margin);
    if (margin == 0 || start == nowhere || number < 0)
      continue;
    const bool marked = std::string_view("^!X?~").find(line[start]) != nowhere;
    const std::size_t end =
        marked ? std::min(line.find_first_not_of('~', start + 1), line.size()) : start;
    const std::string_view original =
        number < std::ssize(output) ? output[static_cast<std::size_t>(number)] : "";
    const auto positionOf = [&](std::size_t at) {
      return Position{number, originalColumn(original, shown, at - margin)};
    };
    const auto [entry, fresh] =
        byLabel.try_emplace(line.substr(0, line.find(' ')), annotations.size());
    if (fresh)
      annotations.push_back({entry->first, marked ? line[start] : ' ', {positionOf(start)}});
    Annotation& annotation = annotations[entry->second];
    annotation.range.end = positionOf(end);
    if (const std::string_view note = text::trim(line.substr(end)); !note.empty())
      annotation.note = note;
  }
  return annotations;
}

std::string_view between(std::string_view text, std::size_t open, std::size_t close) {
  return open < close && close != nowhere ? text.substr(open + 1, close - open - 1) : "";
}

void apply(const Annotation& annotation, std::span<const std::string_view> output, Check& check) {
  const std::string_view note = annotation.note;
  const std::size_t quote = note.find('"');
  const std::string name(between(note, quote, note.find('"', quote + 1)));
  const auto [start, end] = annotation.range;
  if (note.starts_with("captured var") && start.line < std::ssize(output)) {
    const std::string_view line = output[static_cast<std::size_t>(start.line)];
    check.variables.emplace_back(name,
                                 line.substr(start.column, std::max(end.column - start.column, 0)));
  } else if (note.starts_with("with \"")) {
    check.variables.emplace_back(name,
                                 between(note, note.find("equal to \"") + 9, note.rfind('"')));
  } else if (annotation.marker == '?') {
    check.guess = start.line;
  } else if (note.starts_with("error: ") && check.status == Status::Failed) {
    check.error += "; " + std::string(note.substr(7));
  } else if (!note.starts_with("discard") && annotation.marker != ' ' &&
             check.status != Status::Failed) {
    const bool failed = note.starts_with("error: ");
    // A COUNT matches several times.
    check.range = {check.range && !failed ? check.range->start : start, end};
    check.searched = annotation.marker == 'X';
    check.status = failed ? Status::Failed : Status::Matched;
    check.error = failed ? note.substr(7) : "";
  }
}

} // namespace

Flags Flags::parse(std::span<const std::string> flags) {
  Flags request;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (!flag->starts_with('-')) {
      request.checkFile = *flag;
      continue;
    }
    const std::size_t equals = flag->find('=');
    const std::string head = flag->substr(0, equals);
    const std::string name = head.substr(std::min(head.find_first_not_of('-'), head.size()));
    const bool takesValue =
        name.ends_with("-prefix") || (name.ends_with("-prefixes") && !name.starts_with("allow")) ||
        name == "input-file" || name == "implicit-check-not" || name.starts_with("dump-input");
    const std::string value = equals != nowhere                       ? flag->substr(equals + 1)
                              : takesValue && flag + 1 != flags.end() ? *++flag
                                                                      : "";
    if (name == "input-file")
      request.inputFile = value;
    if (name.starts_with("check-prefix") || name == "comment-prefixes")
      for (std::size_t start = 0, end = 0; start <= value.size(); start = end + 1) {
        end = std::min(value.find(',', start), value.size());
        (name.starts_with("check") ? request.prefixes : request.commentPrefixes)
            .push_back(value.substr(start, end - start));
      }
  }
  if (request.prefixes.empty())
    request.prefixes = {"CHECK"};
  if (request.commentPrefixes.empty())
    request.commentPrefixes = {"COM", "RUN"};
  return request;
}

std::vector<Check> findChecks(std::string_view text, const Flags& request) {
  std::vector<Check> checks;
  for (int number = 0; const std::string_view line : text::splitLines(text)) {
    ++number;
    if (auto check = readDirective(line, request))
      checks.emplace_back(std::move(*check)).line = number;
  }
  return checks;
}

void readAccount(const Flags& request, bool passed, std::string& said, CheckRun& run) {
  run.prefixes = request.prefixes;
  run.checks = findChecks(run.text, request);
  for (Check& check : run.checks)
    check.status = passed ? Status::Matched : Status::NotReached;

  const std::size_t dump = said.find("\nInput was:\n<<<<<<\n");
  const std::vector<std::string_view> output =
      text::splitLines(dump == nowhere ? "" : std::string_view(run.output));
  std::vector<Check> implicit;
  for (const Annotation& annotation :
       readAnnotations(std::string_view(said).substr(std::min(dump, said.size())), output)) {
    const std::string_view where = annotation.label.substr(annotation.label.find(':') + 1);
    const int line = numberAt(where);
    const auto check = std::ranges::lower_bound(run.checks, line, {}, &Check::line);
    if (where.starts_with("imp") && annotation.note.starts_with("error: "))
      apply(annotation, output,
            implicit.emplace_back(Check{.prefix = "--implicit-check", .suffix = "-NOT"}));
    else if (!annotation.label.starts_with("eof") && check != run.checks.end() &&
             check->line == line)
      apply(annotation, output, *check);
  }
  run.checks.insert(run.checks.begin(), implicit.rbegin(), implicit.rend());
  said.resize(std::min(said.size(), dump == nowhere ? dump : said.rfind("\nInput file: ", dump)));
}

std::string_view nameOf(Status status) {
  constexpr std::array names{"not-reached", "matched", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

} // namespace lanescope::checks

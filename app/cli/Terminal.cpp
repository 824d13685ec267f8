#include "app/cli/Terminal.h"

#include "app/cli/Stopping.h"
#include "core/runner/Locate.h"
#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"

#include <unistd.h>

#include <cstdlib>

namespace lanescope::app {
namespace {

bool inColour(FILE* stream) {
  static const bool output = isTerminal(stdout) && !std::getenv("NO_COLOR");
  static const bool errors = isTerminal(stderr) && !std::getenv("NO_COLOR");
  return stream == stdout ? output : errors;
}

Ink inkOf(text::Token::Kind kind) {
  using enum text::Token::Kind;
  switch (kind) {
  case Opcode:
    return Ink::Blue;
  case Type:
    return Ink::Cyan;
  case Number:
    return Ink::Yellow;
  case VectorRegister:
    return Ink::Red;
  case ScalarRegister:
  case String:
    return Ink::Green;
  case ExecWrite:
  case Global:
    return Ink::Magenta;
  case Label:
    return Ink::Bold;
  case Comment:
  case Metadata:
    return Ink::Dim;
  default:
    return Ink::Plain;
  }
}

void printMessage(const std::string& where, Ink ink, std::string_view kind,
                  const std::string& message) {
  std::string text =
      inked(Ink::Bold, text::printable(where) + ": ", stderr) + inked(ink, kind, stderr) + ": ";
  text += printableLines(message);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

} // namespace

bool isTerminal(FILE* stream) {
  return isatty(fileno(stream)) != 0;
}

std::string inked(Ink ink, std::string_view text, FILE* stream) {
  if (ink == Ink::Plain || !inColour(stream))
    return std::string(text);
  return "\x1b[" + std::to_string(static_cast<int>(ink)) + 'm' + std::string(text) + "\x1b[0m";
}

std::string highlighted(std::string_view ir, trace::Language language) {
  if (!inColour(stdout))
    return std::string(ir);
  std::string out;
  for (const std::string_view line : text::splitLines(ir)) {
    std::size_t done = 0;
    for (const text::Token& token : text::tokenise(line, language)) {
      out.append(line.substr(done, token.start - done))
          .append(inked(inkOf(text::colouredKind(token, line)), token.in(line)));
      done = token.start + token.length;
    }
    out.append(line.substr(done)).push_back('\n');
  }
  if (!ir.empty() && !ir.ends_with('\n'))
    out.pop_back();
  return out;
}

std::string padded(std::string_view text, int width) {
  const auto characters =
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  const std::string blanks(
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(std::abs(width) - characters, 0)), ' ');
  return width > 0 ? blanks + std::string(text) : std::string(text) + blanks;
}

std::string printableLines(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  std::string lines;
  for (const std::string_view line : text::splitLines(text))
    lines += text::printable(line) + '\n';
  return lines;
}

void print(std::string_view text) {
  stopTiming();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void printDiff(std::string_view lines) {
  for (const std::string_view line : text::splitLines(lines))
    print(inked(line.starts_with('-')   ? Ink::Red
                : line.starts_with('+') ? Ink::Green
                                        : Ink::Plain,
                printableLines(std::string(line.substr(0, line.find('\r'))))));
}

void printError(const std::string& message) {
  printMessage("lanescope", Ink::Red, "error", message);
}

void printErrorAt(const std::string& where, const std::string& message) {
  printMessage(where, Ink::Red, "error", message);
}

void printNote(const std::string& message) {
  printMessage("lanescope", Ink::Cyan, "note", message);
}

void printDiagnostics(const trace::Trace& trace, std::size_t told) {
  const auto& all = trace.diagnostics();
  for (const trace::Diagnostic& diagnostic :
       told == 0 ? runner::locatedDiagnostics(trace)
                 : std::vector(all.begin() + static_cast<std::ptrdiff_t>(told), all.end())) {
    std::string where = trace.origin().inputName;
    if (const trace::Place place = diagnostic.place; place.line > 0)
      where += ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
    const bool error = diagnostic.severity == trace::Severity::Error;
    printMessage(where, error ? Ink::Red : Ink::Yellow,
                 error                                    ? "error"
                 : diagnostic.topic == trace::Topic::Note ? "note"
                                                          : "warning",
                 diagnostic.text);
  }
}

} // namespace lanescope::app

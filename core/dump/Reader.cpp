#include "core/dump/Reader.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lanescope::dump {
namespace {

using trace::Language;
using Extent = Dump::Extent;
using text::nowhere;
constexpr std::size_t largestDump = std::size_t{1} << 30;

bool takePrefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

bool takeSuffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  text.remove_suffix(found ? suffix.size() : 0);
  return found;
}

/// Of `text (inside)`, takes off and returns the inside.
std::string_view takeParenthesis(std::string_view& text, std::string_view opening) {
  const std::size_t at = text.rfind(opening);
  if (at == nowhere || !text.ends_with(')'))
    return {};
  const std::string_view inside =
      text.substr(at + opening.size(), text.size() - at - opening.size() - 1);
  text = text.substr(0, at);
  return inside;
}

// "CSE Failed (cse) ('func.func' operation: @f)"
Header readMlir(std::string_view text, Header header) {
  const std::string_view op = takeParenthesis(text, " ('");
  const std::size_t name = op.find(": @");
  header.unit = name != nowhere                    ? op.substr(name + 3)
                : op.starts_with("builtin.module") ? "module"
                                                   : op.substr(0, op.find('\''));
  header.pass = takeParenthesis(text, " (");
  if (const std::size_t colon = text.find(": "); header.pass.empty() && colon != nowhere) {
    header.pass = text.substr(colon + 2, text.find('{') - colon - 2);
    text = text.substr(0, colon);
  }
  header.failed = takeSuffix(text, " Failed");
  header.passClass = text;
  header.mlir = true;
  return header;
}

// "DCEPass on f", or for a legacy pass "Early CSE (early-cse)"
Header readLlvm(std::string_view text, Header header) {
  const std::size_t on = text.find(" on ");
  const std::string_view first = text.substr(0, on);
  if (on != nowhere && (first.find(' ') == nowhere || first.ends_with('>'))) {
    header.passClass = first;
    header.unit = text.substr(on + 4) == "[module]" ? "module" : text.substr(on + 4);
  } else {
    header.pass = takeParenthesis(text, " (");
    header.passClass = text;
  }
  return header;
}

bool standsInModule(std::string_view line) {
  constexpr std::array<std::string_view, 6> words{"declare ",     "target ",    "source_filename",
                                                  "attributes #", "module asm", "uselistorder"};
  if (std::ranges::any_of(words, [&](std::string_view word) { return line.starts_with(word); }))
    return true;
  return line.empty() || line.starts_with(';') ||
         (std::string_view("@%!$^").find(line.front()) != nowhere && line.find(" = ") != nowhere);
}

bool isLabel(std::string_view line) {
  const std::size_t end = line.starts_with('"') ? line.find("\":") + 1 : line.find_first_of(": ");
  return end > 0 && end < line.size() && line[end] == ':';
}

} // namespace

std::optional<Header> Header::parse(std::string_view line) {
  using enum Kind;
  if (takePrefix(line, "// -----// IR Dump ")) {
    const Kind kind = takePrefix(line, "After ") ? After : Before;
    takePrefix(line, "Before ");
    return readMlir(line.substr(0, line.rfind(" //-----")), {kind});
  }
  if (!takePrefix(line, "*** IR ") && !takePrefix(line, "; *** IR ") &&
      !takePrefix(line, "# *** IR "))
    return std::nullopt;
  const std::string_view function = takeParenthesis(line, " (function: ");
  line = line.substr(0, line.rfind(" ***"));
  Kind kind = Before;
  if (takeSuffix(line, " ignored") || takeSuffix(line, " filtered out"))
    kind = Ignored;
  else if (takeSuffix(line, " omitted because no change"))
    kind = Unchanged;
  else if (takeSuffix(line, " invalidated") || takeSuffix(line, " (invalidated)") ||
           line.starts_with("Deleted After "))
    kind = Invalidated;
  else if (line.starts_with("Dump After "))
    kind = After;
  else if (line == "Dump At Start")
    return Header();
  for (const char* opening : {"Dump After ", "Dump Before ", "Deleted After ", "Pass "})
    if (takePrefix(line, opening))
      return readLlvm(line, {.kind = kind, .unit = std::string(function)});
  return std::nullopt;
}

void Reader::feed(std::string_view bytes) {
  for (std::size_t end = 0; (end = bytes.find('\n')) != nowhere; bytes.remove_prefix(end + 1)) {
    if (unfinished_.empty()) {
      take(bytes.substr(0, end));
    } else {
      take(unfinished_.append(bytes.substr(0, end)));
      unfinished_.clear();
    }
  }
  if (unfinished_.append(bytes).size() > largestDump)
    throw DumpError(line_ + 1, "this line is longer than 1 GiB");
}

void Reader::finish() {
  if (!unfinished_.empty())
    take(std::exchange(unfinished_, {}));
  close();
}

void Reader::close() {
  if (opened_ > 0)
    throw DumpError(opened_, "what starts here is cut off at line " + std::to_string(line_));
  if (auto dump = std::exchange(dump_, std::nullopt))
    dumped_(std::move(*dump));
}

void Reader::take(std::string_view line) {
  ++line_;
  takeSuffix(line, "\r");
  if (auto header = Header::parse(line)) {
    close();
    dump_ = {.header = std::move(*header)};
    return;
  }
  if (Dump* dump = dump_ ? &*dump_ : nullptr;
      dump != nullptr && (dump->header.mlir ? takeMlir(*dump, line) : takeLlvm(*dump, line))) {
    if (dump->extent == Extent::Nothing)
      return;
    // LLVM escapes a quote, so one that is left open would swallow the lines that follow.
    if (dump->language == Language::Llvm && !line.starts_with("; ModuleID") &&
        std::ranges::count(line, '"') % 2 != 0)
      throw DumpError(line_, "a quote is left open");
    if (dump->text.append(line).append("\n").size() > largestDump)
      throw DumpError(line_, "this dump is larger than 1 GiB");
    return;
  }
  close();
  if (isLog_ && line.starts_with("; ModuleID"))
    dump_ = {.extent = Extent::Module, .text = std::string(line) + '\n'};
  else
    said_(line);
}

bool Reader::takeLlvm(Dump& dump, std::string_view line) {
  if (dump.header.kind > Header::Kind::After)
    return false;
  if (dump.language == Language::Mir) {
    const bool inside = opened_ > 0;
    opened_ = line.starts_with("# End machine code") ? 0 : opened_;
    return inside || line.empty();
  }
  if (opened_ > 0) {
    if (line == "}")
      opened_ = 0;
    else if (!line.empty() && !line.starts_with(' ') && !line.starts_with(';') && !isLabel(line))
      throw DumpError(line_, "this is no part of the function that starts at line " +
                                 std::to_string(opened_));
    return true;
  }
  if (dump.extent == Extent::Nothing && line.starts_with(" (loop: "))
    return true; // Under -print-loop-func-scope, the function follows.
  if (dump.extent == Extent::Nothing && !line.empty()) {
    if (line.starts_with("# Machine code for function ")) {
      dump.language = Language::Mir;
      opened_ = line_;
    }
    dump.extent =
        line.starts_with("; ModuleID") || line.starts_with("source_filename") ? Extent::Module
        : opened_ > 0 || line.starts_with("de") || line.starts_with("; Function Attrs")
            ? Extent::Functions
        : line.starts_with("; Preheader") || line.starts_with("; Loop") || line.starts_with("  ") ||
                line.starts_with("Printing <null>") || isLabel(line)
            ? Extent::Blocks
            : Extent::Nothing;
    if (dump.extent == Extent::Nothing && isLog_)
      throw DumpError(line_, "IR was expected here. Dumps in diff form cannot be read");
    if (dump.extent != Extent::Functions || opened_ > 0)
      return dump.extent != Extent::Nothing;
  }
  if (line.starts_with("define "))
    opened_ = line_;
  if (dump.extent == Extent::Blocks)
    return line.empty() || line.starts_with(' ') || line.starts_with(';') || isLabel(line);
  return opened_ > 0 || (standsInModule(line) && !line.starts_with("; ModuleID"));
}

bool Reader::takeMlir(Dump& dump, std::string_view line) {
  dump.language = Language::Mlir;
  if (opened_ > 0) {
    if ((line.starts_with('}') && !line.ends_with('{')) || line.starts_with("#-}"))
      opened_ = 0;
    return true;
  }
  if (line.empty())
    return true;
  const bool hasOp = dump.extent == Extent::Module;
  const bool aside = line.starts_with('#') || line.starts_with('!') || line.starts_with("{-#");
  if (hasOp && !aside)
    return false;
  dump.extent = aside && !hasOp ? Extent::Functions : Extent::Module;
  opened_ = line.ends_with('{') || line.starts_with("{-#") ? line_ : 0;
  return true;
}

} // namespace lanescope::dump

// An explanation: a few sentences whose names are links, and the evidence that they rest on. The
// window makes rich text of it, and the command line plain text.
#pragma once

#include "core/trace/Ids.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lanescope::explain {

/// An argument or an instruction of some function; or neither.
struct ValueRef {
  bool valid() const { return instruction.valid() || !argument.empty(); }
  auto operator<=>(const ValueRef&) const = default;

  trace::InstructionId instruction;
  /// With its `%`.
  std::string argument;
};

/// Where a link leads. What is not valid stays as it is.
struct Link {
  bool operator==(const Link&) const = default;

  trace::StepIndex step;
  trace::SymbolId function;
  ValueRef value;
};

struct Phrase {
  bool operator==(const Phrase&) const = default;

  std::string text;
  std::optional<Link> link;
  bool strong = false;
};

inline Phrase strong(std::string text) {
  return {.text = std::move(text), .strong = true};
}

struct Paragraph {
  enum class Style : std::uint8_t { Body, Item, Aside, Warning, Heading };

  bool operator==(const Paragraph&) const = default;
  Paragraph& operator<<(Phrase phrase);
  Paragraph& operator<<(std::string_view text) { return *this << Phrase{std::string(text)}; }
  /// "a, b and c", cut short with a count if there are many.
  Paragraph& operator<<(const std::vector<Phrase>& list);

  Style style = Style::Body;
  std::vector<Phrase> phrases;
};

struct Evidence {
  bool operator==(const Evidence&) const = default;

  std::set<trace::SymbolId> functions;
  /// Caller and callee.
  std::set<std::pair<trace::SymbolId, trace::SymbolId>> calls;
  std::set<ValueRef> values;
};

struct Prose {
  Paragraph& add(Paragraph::Style style = Paragraph::Style::Body);
  /// One line for each paragraph.
  std::string plain() const;

  std::vector<Paragraph> paragraphs;
  Evidence evidence;
};

} // namespace lanescope::explain

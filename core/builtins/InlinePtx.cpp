// Reads inline assembly: instructions in a row, with registers and predicates, and without jumps.
#include "core/builtins/Ptx.h"

#include <charconv>

namespace lanescope::builtins {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view trimmed(std::string_view text, std::string_view letters = blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::string_view takeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n{[$%"));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string withoutComments(std::string_view text) {
  std::string plain(text);
  for (const auto& [open, close] : {std::pair("/*", "*/"), {"//", "\n"}})
    for (std::size_t start = 0; (start = plain.find(open)) != std::string::npos;)
      plain.erase(start, std::min(plain.find(close, start), plain.size()) - start +
                             std::string_view(close).size());
  return plain;
}

/// At the commas outside braces.
std::vector<std::string_view> operandsIn(std::string_view text) {
  std::vector<std::string_view> operands;
  while (!text.empty()) {
    const std::size_t end = text.find(',', text.starts_with('{') ? text.find('}') : 0);
    operands.push_back(trimmed(text.substr(0, end)));
    text = end == std::string_view::npos ? "" : trimmed(text.substr(end + 1));
  }
  return operands;
}

/// Of `{a, b}` and of `a|b`; otherwise the operand itself.
std::vector<std::string_view> partsOf(std::string_view operand) {
  return operand.starts_with('{') ? operandsIn(trimmed(operand, "{} \t\r\n"))
                                  : wordsOf(operand, '|');
}

class Reader {
public:
  Reader(Builder& builder, Values& operands) : b_(builder), ptx_(builder), operands_(operands) {}

  void statement(std::string_view text) {
    text = trimmed(text.substr(std::min(text.find_first_not_of("{} \t\r\n"), text.size())));
    if (text.empty() || text.starts_with(".pragma"))
      return;
    if (dropPrefix(text, ".reg"))
      return declare(trimmed(text));
    std::optional<Value> guard;
    if (dropPrefix(text, "@")) {
      const std::string_view name = text.substr(0, text.find_first_of(blanks));
      text = trimmed(text.substr(name.size()));
      guard = isNonZero(read(name, i1));
    }
    const std::string_view mnemonic = takeWord(text);
    const Mnemonic m(mnemonic);
    if (m.name == "bra" || mnemonic.ends_with(':'))
      throw NotModelled("a jump in inline PTX");
    auto operands = operandsIn(text);
    std::vector<std::string_view> targets;
    if (!operands.empty() && !operands[0].starts_with('[') &&
        (!m.types.empty() || m.name == "elect")) {
      targets = partsOf(operands[0]);
      operands.erase(operands.begin());
    }
    const Type literal = m.types.empty() ? i32 : m.types.back().type;
    Values sources;
    for (const std::string_view operand : operands)
      for (const std::string_view part : partsOf(operand))
        sources.push_back(read(part, literal));
    if (m.name == "mov" && sources.size() > 1) {
      for (Value& each : sources)
        each = fitted(each, integer(m.type().type.bits / sources.size()));
      sources = {b_.join(sources)};
    }
    const auto run = [&] { return ptx_.run(mnemonic, sources); };
    Values results = guard ? b_.where(*guard, run) : run();
    if (m.name == "mov" && targets.size() > 1)
      results = b_.split(results.at(0), integer(m.type().type.bits / targets.size()));
    if (targets.size() > results.size())
      m.refuse();
    for (std::size_t i = 0; i < targets.size(); ++i)
      if (trimmed(targets[i]) != "_") {
        Value& target = variable(trimmed(targets[i]));
        const Value made =
            b_.convert(results[i].bits(), integer(target.type.bits),
                       !m.types.empty() && m.type().isSigned && results[i].type != i1)
                .as(target.type);
        target = guard ? select(*guard, made, target) : made;
      }
  }

private:
  void declare(std::string_view text) {
    const PtxType type = Mnemonic("reg" + std::string(takeWord(text))).types.at(0);
    for (const std::string_view name : operandsIn(text))
      named_.insert_or_assign(std::string(name),
                              b_.constant(integer(type.type.bits * type.count), 0));
  }

  Value* find(std::string_view name) {
    if (const auto found = named_.find(name); found != named_.end())
      return &found->second;
    std::size_t number = operands_.size();
    if (const std::string_view digits = trimmed(name, "${}"); name.starts_with('$'))
      std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number < operands_.size() ? &operands_[number] : nullptr;
  }

  Value& variable(std::string_view name) {
    Value* const found = find(name);
    if (!found)
      throw NotModelled("the PTX operand " + std::string(name));
    return *found;
  }

  Value read(std::string_view text, Type literal) {
    text = trimmed(text);
    if (dropPrefix(text, "!"))
      return isEqual(read(text, literal), 0);
    if (text.starts_with('[')) {
      const auto terms = wordsOf(trimmed(text, "[]"), '+');
      const Value base = read(terms[0], i64).bits();
      return terms.size() > 1 ? base + read(terms[1], i64).bits().signedTo(base.type) : base;
    }
    if (const Value* found = find(text))
      return *found;
    if (const auto special = ptx_.specialRegister(trimmed(text, "%")))
      return *special;
    std::string digits(text.substr(0, text.find_last_not_of("uU") + 1));
    if (digits.size() > 2 && digits[0] == '0' && std::isalpha(digits[1]) != 0) {
      digits[1] = 'x';
      literal = i64;
    }
    const auto bits = launch::readNumber(digits, literal.isInteger() ? i64 : literal);
    return bits ? b_.constant(literal.isInteger() ? i64 : literal, *bits) : variable(text);
  }

  Builder& b_;
  Ptx ptx_;
  Values& operands_;
  std::map<std::string, Value, std::less<>> named_;
};

} // namespace

void lowerPtx(Builder& builder, std::string_view text, Values& operands) {
  Reader reader(builder, operands);
  const std::string plain = withoutComments(text);
  for (const std::string_view statement : wordsOf(plain, ';'))
    try {
      reader.statement(statement);
    } catch (const std::out_of_range&) {
      throw NotModelled("the PTX statement " + std::string(trimmed(statement)));
    }
}

} // namespace lanescope::builtins

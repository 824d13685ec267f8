#include "core/diff/Comparison.h"

#include "core/text/Lines.h"
#include "core/text/Names.h"
#include "core/text/References.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lanescope::diff {
namespace {

using namespace trace;
using What = Difference::What;

Listing comparable(const Trace& trace, SymbolId function, StepIndex step) {
  Listing listing = listFunction(trace, function, step);
  std::map<std::uint32_t, std::size_t> numbers;
  for (Line& line : listing) {
    if (line.kind == Line::Kind::Instruction || line.kind == Line::Kind::Definition ||
        line.key.starts_with("block of "))
      line.key.clear();
    line.instruction = {};
    if (line.language == Language::Llvm)
      text::respellReferences(
          std::exchange(line.text, {}), line.text,
          [&](const text::Reference& reference, std::string& out) {
            out += reference.kind != text::Reference::Kind::Metadata
                       ? std::string(reference.spelling)
                       : '!' + std::to_string(
                                   numbers.try_emplace(reference.id, numbers.size()).first->second);
          });
  }
  return listing;
}

Difference::Value valueOf(Cost cost) {
  return cost.known() ? Difference::Value(cost.value) : Difference::Value("invalid");
}

void compareFacts(const std::string& function, const Line& a, const Line& b,
                  std::vector<Difference>& all) {
  const std::string subject(b.kind == Line::Kind::Argument ? b.defines : text::trim(b.text));
  if (a.uniformity != b.uniformity && a.uniformity != Uniformity::Unknown &&
      b.uniformity != Uniformity::Unknown)
    all.push_back({function,
                   What::Divergence,
                   subject,
                   {},
                   a.uniformity == Uniformity::Divergent,
                   b.uniformity == Uniformity::Divergent});
  if (a.kind != Line::Kind::Instruction || !a.costs || !b.costs)
    return;
  for (const CostKind kind : costKinds)
    if (const Cost one = (*a.costs)[kind], other = (*b.costs)[kind];
        one != other && one.state != Cost::State::Unknown && other.state != Cost::State::Unknown)
      all.push_back({function, What::Cost, subject, kind, valueOf(one), valueOf(other)});
}

/// What each function that the step changed now reads, by name.
std::map<std::string, std::size_t> outcomeOf(const Trace& trace, StepIndex step) {
  std::map<std::string, std::size_t> outcome;
  for (const Change& change : trace.changesAt(step))
    if (const Version* version = text::nearestVersion(trace, change.symbol, step);
        version && version->kind == SymbolKind::Function && !version->declaration &&
        change.visible) {
      std::string text;
      for (const Line& line : comparable(trace, change.symbol, step))
        if (!line.key.starts_with(attributeKey("target-")) && !line.key.ends_with("attributes"))
          text += line.text + '\n';
      outcome[text::qualifiedName(*version)] = std::hash<std::string>()(text);
    }
  return outcome;
}

} // namespace

std::string_view nameOf(What what) {
  constexpr std::array names{"function", "text", "attribute", "divergence", "cost"};
  return names.at(static_cast<std::size_t>(what));
}

std::string spell(const Difference& difference, const Difference::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value))
    return difference.what == Difference::What::Function ? (*flag ? "present" : "absent")
           : *flag                                       ? "divergent"
                                                         : "uniform";
  if (const auto* text = std::get_if<std::string>(&value))
    return text->empty() ? "present" : text::printable(*text);
  return std::holds_alternative<std::int64_t>(value) ? std::to_string(std::get<std::int64_t>(value))
                                                     : "absent";
}

Listing comparableListing(Moment at, const std::string& function) {
  return comparable(at.trace, text::Names(at.trace, at.step).findFunction(function), at.step);
}

std::vector<Difference> compareFunction(Moment a, Moment b, const std::string& function) {
  const SymbolId one = text::Names(a.trace, a.step).findFunction(function);
  const SymbolId other = text::Names(b.trace, b.step).findFunction(function);
  if (!one.valid() || !other.valid())
    return {{function, What::Function, "", {}, one.valid(), other.valid()}};

  std::vector<Difference> all;
  for (const AttributeEdit& edit :
       compare(a.trace.attributes(a.trace.versionAt(one, a.step)->attributes),
               b.trace.attributes(b.trace.versionAt(other, b.step)->attributes)))
    if (edit.edit != Edit::Same)
      all.push_back({function,
                     What::Attribute,
                     edit.name,
                     {},
                     edit.edit == Edit::Added ? Difference::Value() : edit.before,
                     edit.edit == Edit::Removed ? Difference::Value() : edit.after});

  Listing left = comparable(a.trace, one, a.step);
  Listing right = comparable(b.trace, other, b.step);
  for (Listing* listing : {&left, &right})
    std::erase_if(*listing, [](const Line& line) {
      return line.kind == Line::Kind::Attribute || line.key.ends_with("attributes");
    });
  std::string removed;
  std::string added;
  for (const Row& row : align(left, right)) {
    if (row.edit == Edit::Removed || row.edit == Edit::Changed)
      removed += left[row.before].text + '\n';
    if (row.edit == Edit::Added || row.edit == Edit::Changed)
      added += right[row.after].text + '\n';
    if (row.edit == Edit::Same || row.edit == Edit::Changed)
      compareFacts(function, left[row.before], right[row.after], all);
  }
  if (removed != added)
    all.insert(all.begin(), {function, What::Text, "", {}, removed, added});
  return all;
}

std::vector<std::string> functionsOfEither(Moment a, Moment b) {
  std::vector<std::string> all;
  std::set<std::string> seen;
  for (const Moment& at : {a, b}) {
    const text::Names names(at.trace, at.step);
    for (const SymbolId function : at.trace.symbolsAt(at.step, SymbolKind::Function))
      if (seen.insert(names.of(function)).second)
        all.push_back(names.of(function));
  }
  return all;
}

std::optional<std::pair<StepIndex, StepIndex>> firstParting(const Trace& a, const Trace& b) {
  const auto advance = [](const Trace& trace, StepIndex& step) {
    std::map<std::string, std::size_t> outcome;
    while (outcome.empty() && ++step.value < trace.stepCount())
      outcome = outcomeOf(trace, step);
    return outcome;
  };
  for (StepIndex one, other;;) { // An id that is not valid lies just before 0.
    const auto left = advance(a, one);
    const auto right = advance(b, other);
    if (left == right && left.empty())
      return std::nullopt;
    if (left == right)
      continue;
    // One run may have changed something at a step at which the other did not.
    const StepIndex mine = std::min(one, a.lastStep());
    const StepIndex theirs = std::min(other, b.lastStep());
    if (const StepIndex partner = partnerOf({b, theirs}, a);
        !right.empty() && (partner < mine || left.empty()))
      return std::pair(partner, theirs);
    return std::pair(mine, std::min(partnerOf({a, mine}, b), theirs));
  }
}

StepIndex partnerOf(Moment at, const Trace& other) {
  if (at.step.value == 0 || at.step == at.trace.lastStep())
    return at.step.value == 0 ? at.step : other.lastStep();
  const Step& step = at.trace.step(at.step);
  const std::string& pass = at.trace.string(step.pass);
  auto earlier = std::ranges::count_if(at.trace.stepsOfPass(pass), [&](StepIndex each) {
    return each < at.step && at.trace.step(each).unit.name == step.unit.name;
  });
  for (const StepIndex each : other.stepsOfPass(pass))
    if (other.string(other.step(each).unit.name) == at.trace.string(step.unit.name) &&
        earlier-- == 0)
      return each;
  return other.lastStep();
}

} // namespace lanescope::diff

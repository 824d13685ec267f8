#include "core/diff/Comparison.h"

#include "core/explain/WhyResource.h"
#include "core/target/Opcodes.h"
#include "core/text/Assembly.h"
#include "core/text/Lines.h"
#include "core/text/References.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lanescope::diff {
namespace {

using namespace trace;
using What = Difference::What;

bool isMachineCode(const Line& line) {
  return line.language == Language::Asm || line.language == Language::Mir;
}

/// Each register and label goes by its kind, its width and its first place in the line.
std::string withoutNumbers(const Line& line) {
  std::vector<std::string_view> names;
  std::string plain;
  for (const text::Token& token : tokensOf(line)) {
    const std::string_view word = token.in(line.text);
    if (token.kind == text::Token::Kind::Comment)
      break;
    if (!text::isName(token.kind) && token.kind != text::Token::Kind::Label &&
        word.find("BB") == std::string_view::npos) {
      plain.append(word).push_back(' ');
      continue;
    }
    const auto place = std::ranges::find(names, word) - names.begin();
    names.push_back(word);
    std::ranges::remove_copy_if(word, std::back_inserter(plain),
                                [](unsigned char c) { return std::isdigit(c) != 0; });
    plain += std::to_string(place) + ' ';
  }
  return plain;
}

Listing comparable(const Trace& trace, SymbolId function, StepIndex step) {
  Listing listing = listFunction(trace, function, step);
  std::map<std::uint32_t, std::size_t> numbers;
  for (Line& line : listing) {
    if (line.kind == Line::Kind::Instruction || line.kind == Line::Kind::Definition ||
        line.key.starts_with("block of "))
      line.key.clear();
    line.instruction = {};
    if (isMachineCode(line))
      line.key = line.kind == Line::Kind::Signature ? "signature" : withoutNumbers(line) + ';';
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
  work::checkStop();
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
  constexpr std::array names{"function", "text", "attribute", "divergence", "cost", "resource"};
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

std::vector<Row> alignRuns(const Listing& a, const Listing& b) {
  std::vector<Row> rows = align(a, b);
  for (Row& row : rows)
    if (row.edit == Edit::Changed && isMachineCode(a[row.before]) && !a[row.before].key.empty() &&
        a[row.before].key == b[row.after].key)
      row = {row.before, row.after};
  return rows;
}

std::vector<MixChange> Comparer::mixOf(const std::string& function,
                                       const std::string& other) const {
  std::map<std::string, MixChange> counts;
  const auto count = [&](Moment at, SymbolId symbol, std::int64_t MixChange::* side) {
    const Version* version = at.trace.versionAt(symbol, at.step);
    const Body body = version ? at.trace.body(*version) : Body();
    const std::vector<std::string_view> lines = text::splitLines(body.text);
    for (const Instruction& each : body.instructions) {
      const std::string mnemonic = text::mnemonicIn(lines.at(each.line), body.language);
      const std::string sort =
          body.language == Language::Mlir ? mnemonic : target::sortOf(mnemonic);
      ++(counts.try_emplace(sort, MixChange{sort}).first->second.*side);
    }
  };
  count(a_, inA_.findFunction(function), &MixChange::a);
  count(b_, inB_.findFunction(other.empty() ? function : other), &MixChange::b);
  std::vector<MixChange> changes;
  for (const auto& [sort, change] : counts)
    if (change.a != change.b)
      changes.push_back(change);
  std::ranges::sort(changes, {}, [](const MixChange& each) {
    return std::pair(-std::abs(each.b - each.a), std::string_view(each.sort));
  });
  return changes;
}

std::vector<Difference> Comparer::resourcesOf(const std::string& function,
                                              const std::string& other) const {
  const Version* first = a_.trace.versionAt(inA_.findFunction(function), a_.step);
  const Version* second =
      b_.trace.versionAt(inB_.findFunction(other.empty() ? function : other), b_.step);
  std::vector<Difference> all;
  for (const target::ResourceName& each : target::resourceNames()) {
    const auto was = first ? target::amountOf(*first, each.resource) : std::nullopt;
    const auto is = second ? target::amountOf(*second, each.resource) : std::nullopt;
    if (was && is && was != is)
      all.push_back({function, What::Resource, each.key, {}, *was, *is});
  }
  return all;
}

std::vector<Difference> Comparer::differencesOf(const std::string& function,
                                                const std::string& other) const {
  work::checkStop();
  const SymbolId one = inA_.findFunction(function);
  const SymbolId counterpart = inB_.findFunction(other.empty() ? function : other);
  if (!one.valid() || !counterpart.valid())
    return {{function, What::Function, "", {}, one.valid(), counterpart.valid()}};

  std::vector<Difference> all;
  for (const AttributeEdit& edit :
       compare(a_.trace.attributes(a_.trace.versionAt(one, a_.step)->attributes),
               b_.trace.attributes(b_.trace.versionAt(counterpart, b_.step)->attributes)))
    if (edit.edit != Edit::Same)
      all.push_back({function,
                     What::Attribute,
                     edit.name,
                     {},
                     edit.edit == Edit::Added ? Difference::Value() : edit.before,
                     edit.edit == Edit::Removed ? Difference::Value() : edit.after});

  Listing left = comparable(a_.trace, one, a_.step);
  Listing right = comparable(b_.trace, counterpart, b_.step);
  for (Listing* listing : {&left, &right})
    std::erase_if(*listing, [](const Line& line) {
      return line.kind == Line::Kind::Attribute || line.key.ends_with("attributes");
    });
  std::string removed;
  std::string added;
  for (const Row& row : alignRuns(left, right)) {
    if (row.edit == Edit::Removed || row.edit == Edit::Changed)
      removed += left[row.before].text + '\n';
    if (row.edit == Edit::Added || row.edit == Edit::Changed)
      added += right[row.after].text + '\n';
    if (row.edit == Edit::Same || row.edit == Edit::Changed)
      compareFacts(function, left[row.before], right[row.after], all);
  }
  if (removed != added)
    all.insert(all.begin(), {function, What::Text, "", {}, removed, added});
  const std::vector<Difference> resources = resourcesOf(function, other);
  all.insert(all.begin(), resources.begin(), resources.end());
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

std::vector<std::pair<StepIndex, StepIndex>> partings(const Trace& a, const Trace& b) {
  const auto first = firstParting(a, b);
  if (!first)
    return {};
  const auto keyOf = [](const Trace& trace, StepIndex step) {
    return std::pair<std::string_view, std::string_view>(trace.string(trace.step(step).pass),
                                                         trace.string(trace.step(step).unit.name));
  };
  const auto effectOf = [](const Trace& trace, StepIndex step) {
    return std::tuple(trace.step(step).changed, trace.effect(step).instructions,
                      explain::riseOfPeak(trace, step, trace.step(step).unit.function));
  };
  std::map<std::pair<std::string_view, std::string_view>, std::deque<StepIndex>> waiting;
  for (StepIndex step(0); step.value < b.stepCount(); ++step.value)
    waiting[keyOf(b, step)].push_back(step);

  std::vector all{*first};
  for (StepIndex step(0); step.value < a.stepCount(); ++step.value) {
    work::checkStop();
    const auto found = waiting.find(keyOf(a, step));
    if (found == waiting.end() || found->second.empty())
      continue;
    const StepIndex partner = found->second.front();
    found->second.pop_front();
    if (step > first->first && effectOf(a, step) != effectOf(b, partner))
      all.emplace_back(step, partner);
  }
  return all;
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

#include "views/calls/Colouring.h"

#include "core/explain/Rule.h"
#include "core/explain/WhyResource.h"
#include "core/text/Names.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {
namespace {

using namespace trace;
using Kind = explain::ClusterDims::Kind;

QColor grey() {
  return Theme::current().hueOf(Kind::Unknown, 0);
}

/// In order of first appearance, so that a value has one colour at every step.
std::vector<std::string> valuesOf(const Trace& trace, const std::string& attribute) {
  std::vector<std::string> values;
  for (std::size_t set = 0; set < trace.attributeSetCount(); ++set)
    if (const Attribute* found = trace.attributes(AttributeSetId(set)).find(attribute);
        found && std::ranges::count(values, found->value) == 0)
      values.push_back(found->value);
  return values;
}

Swatch ofValue(const Cursor& cursor, const std::string& value) {
  const std::vector<std::string> values = valuesOf(cursor.trace(), cursor.colouring().attribute);
  const auto index = static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
  return {value.empty() ? "has it" : oneLine(value), Theme::current().hueOf(Kind::Fixed, index)};
}

Swatch ofDims(const Cursor& cursor, const explain::ClusterDims& dims) {
  return {dims.malformed ? "malformed" : qt(dims.spelling()),
          Theme::current().hueOf(dims.kind, cursor.computed().indexOfFixed(dims)),
          dims.kind != Kind::Unknown};
}

Swatch ofState(const Cursor& cursor, const explain::Rule& rule, explain::State state) {
  const std::string text = rule.spell(state);
  if (rule.direction == explain::Rule::Direction::CalleeToCaller)
    return {qt(text),
            state.reached() ? Theme::current().divergent : Theme::current().hueOf(Kind::Fixed, 0)};
  if (state.level != explain::State::Level::Value)
    return {qt(text), state.isLost() ? grey() : Theme::current().rule, state.isLost()};
  if (rule.attribute != explain::amdgpuClusterDims)
    return ofValue(cursor, text);
  const auto& [x, y, z] = state.numbers;
  return ofDims(cursor,
                explain::clusterDimsOf(
                    {{{rule.attribute, QString("%1,%2,%3").arg(x).arg(y).arg(z).toStdString()}}}));
}

Swatch ofShare(const QString& text, const QColor& hue, double share) {
  return {text, share <= 0 ? grey() : Theme::current().tint(hue, 0.3 + 0.7 * share), share > 0};
}

/// The weightiest kind of difference gives the hue, and all are spelt.
Swatch ofDifferences(const std::set<diff::Difference::What>& kinds) {
  using enum diff::Difference::What;
  const Theme& theme = Theme::current();
  QStringList words;
  for (const auto kind : kinds)
    words << (kind == Function     ? "only here"
              : kind == Divergence ? "div"
              : kind == Attribute  ? "attr"
              : kind == Resource   ? "res"
                                   : qt(nameOf(kind)));
  return {kinds.empty() ? "same" : words.join(", "),
          kinds.empty()                ? grey()
          : kinds.contains(Divergence) ? theme.divergent
          : kinds.contains(Attribute)  ? theme.hueOf(Kind::Variable, 0)
          : kinds.contains(Cost)       ? theme.cost
                                       : theme.accent,
          !kinds.empty()};
}

std::optional<std::int64_t> amountFor(const Cursor& cursor, SymbolId function) {
  const Version* version = explain::withResources(cursor.trace(), function);
  return version ? target::amountOf(*version, cursor.colouring().resource) : std::nullopt;
}

std::int64_t highestAmount(const Cursor& cursor) {
  std::int64_t highest = 1;
  for (const explain::FunctionFacts& function : cursor.computed().graph().functions()) {
    highest = std::max(highest, amountFor(cursor, function.symbol).value_or(0));
    if (cursor.colouring().resource == target::Resource::Occupancy)
      highest = std::max<std::int64_t>(highest, function.version->target.mostWavesPerUnit);
  }
  return highest;
}

/// What is worse is stronger: more of a resource, and less occupancy.
Swatch ofAmount(const Cursor& cursor, std::int64_t amount) {
  const double share = static_cast<double>(amount) / static_cast<double>(highestAmount(cursor));
  const target::Resource resource = cursor.colouring().resource;
  const bool bytes = std::string_view(nameOf(resource).unit).starts_with("bytes");
  Swatch swatch =
      ofShare(bytes ? qt(target::withCommas(amount)) + " B" : qt(target::spell(resource, amount)),
              Theme::current().cost, resource == target::Resource::Occupancy ? 1 - share : share);
  swatch.telling = true;
  return swatch;
}

std::int64_t highestCost(const Cursor& cursor) {
  std::int64_t highest = 1;
  for (const explain::FunctionFacts& function : cursor.computed().graph().functions())
    highest = std::max(highest, function.version->totals.costs[CostKind::Throughput]);
  return highest;
}

} // namespace

Swatch swatchOf(const Cursor& cursor, SymbolId function, const Version& version) {
  const Theme& theme = Theme::current();
  const Colouring& colouring = cursor.colouring();
  if (const auto& playback = cursor.playback(); playback && playback->states.contains(function))
    return ofState(cursor, *playback->rule, playback->states.at(function));
  const AttributeSet& attributes = cursor.trace().attributes(version.attributes);
  if (colouring.isClusterDims()) {
    auto dims = explain::clusterDimsOf(attributes);
    if (const auto* launched = cursor.computed().graph().launchedWith(function);
        launched && dims == explain::ClusterDims())
      dims = *launched;
    if (version.language == Language::Mlir && version.role != Role::Kernel)
      return {{}, grey(), false}; // Only a kernel has a cluster size here.
    return version.declaration && dims == explain::ClusterDims() ? Swatch{{}, grey()}
                                                                 : ofDims(cursor, dims);
  }
  if (colouring.kind == Colouring::Kind::Attribute) {
    const Attribute* found = attributes.find(colouring.attribute);
    return found ? ofValue(cursor, found->value)
                 : Swatch{version.declaration ? "" : "absent", grey(), false};
  }
  if (colouring.kind == Colouring::Kind::Difference) {
    std::set<diff::Difference::What> kinds;
    for (const diff::Difference& each :
         cursor.computed().differencesOf(text::Names(cursor.trace(), cursor.step()).of(function)))
      kinds.insert(each.what);
    return ofDifferences(kinds);
  }
  if (colouring.measure) {
    const runs::Profile* const profile = cursor.runs().profile();
    const runs::Tally* const tally = profile ? profile->ofFunction(function) : nullptr;
    const QString amount = tally ? amountOf(*profile, tally, *colouring.measure) : "";
    if (amount.isEmpty())
      return {version.declaration ? ""
              : !profile          ? "not known"
              : tally             ? "none"
                                  : "not run",
              grey(), false};
    return {amount + ' ' + textOf(*colouring.measure).heading,
            theme.tint(theme.cost, 0.2 + 0.8 * profile->heatOf(*tally, *colouring.measure,
                                                               runs::Profile::Level::Function))};
  }
  if (colouring.kind == Colouring::Kind::Resource) {
    const auto amount = amountFor(cursor, function);
    return amount ? ofAmount(cursor, *amount)
                  : Swatch{version.declaration ? "" : "not known", grey(), false};
  }
  const Totals& totals = version.totals;
  if (!version.analysed)
    return {version.declaration ? "" : "not known", grey(), false};
  if (colouring.kind == Colouring::Kind::Cost) {
    const std::int64_t cost = totals.costs[CostKind::Throughput];
    return ofShare(
        "thr " + compactNumber(cost), theme.cost,
        std::min(static_cast<double>(cost) / static_cast<double>(highestCost(cursor)), 1.0));
  }
  const double share = static_cast<double>(totals.divergentValues + totals.divergentBranches) /
                       static_cast<double>(totals.instructions);
  return ofShare(version.target.hasDivergence ? QString("%1% div").arg(qRound(share * 100))
                                              : "no lanes",
                 theme.divergent, share);
}

std::pair<QString, std::vector<Swatch>> scaleOf(const Cursor& cursor) {
  const Theme& theme = Theme::current();
  const Colouring& colouring = cursor.colouring();
  using What = diff::Difference::What;
  if (colouring.kind == Colouring::Kind::Difference)
    return {"Against the baseline",
            {ofDifferences({}), ofDifferences({What::Text}), ofDifferences({What::Cost}),
             ofDifferences({What::Attribute}), ofDifferences({What::Divergence})}};
  if (colouring.kind == Colouring::Kind::Resource) {
    const std::int64_t highest = highestAmount(cursor);
    const std::int64_t lowest = colouring.resource == target::Resource::Occupancy ? 1 : 0;
    return {
        nameOf(colouring.resource).heading + QString(", in the assembly"),
        {ofAmount(cursor, lowest), ofAmount(cursor, (highest + 1) / 2), ofAmount(cursor, highest)}};
  }
  if (colouring.measure)
    return {
        textOf(*colouring.measure).name + QString(", simulated"),
        {{"not run", grey(), false}, {"best", theme.tint(theme.cost, 0.2)}, {"worst", theme.cost}}};
  if (colouring.kind == Colouring::Kind::Divergence)
    return {"Divergent instructions",
            {ofShare("none", theme.divergent, 0), ofShare("half", theme.divergent, 0.5),
             ofShare("all", theme.divergent, 1)}};
  if (colouring.kind == Colouring::Kind::Cost) {
    const std::int64_t highest = highestCost(cursor);
    return {"Throughput cost",
            {ofShare("0", theme.cost, 0), ofShare(compactNumber(highest / 2), theme.cost, 0.5),
             ofShare(compactNumber(highest), theme.cost, 1)}};
  }
  std::vector<Swatch> swatches;
  if (const auto& playback = cursor.playback()) {
    std::set<explain::State> states;
    for (const auto& entry : playback->states)
      if (states.insert(entry.second).second)
        swatches.push_back(ofState(cursor, *playback->rule, entry.second));
  } else {
    swatches.push_back({"absent", grey(), false});
    for (const std::string& value : valuesOf(cursor.trace(), colouring.attribute))
      swatches.push_back(ofValue(cursor, value));
  }
  return {oneLine(colouring.attribute), swatches};
}

std::vector<std::string> attributesToColourBy(const Trace& trace) {
  std::vector<std::string> names;
  for (const explain::Rule& rule : explain::rules())
    names.push_back(rule.attribute);
  std::set<AttributeSetId> sets;
  for (std::size_t symbol = 0; symbol < trace.symbolCount(); ++symbol)
    for (const Change& change : trace.history(SymbolId(symbol)))
      if (change.version.valid() && trace.version(change.version).kind == SymbolKind::Function)
        sets.insert(trace.version(change.version).attributes);
  std::set<std::string> others;
  for (const AttributeSetId set : sets)
    for (const Attribute& attribute : trace.attributes(set).attributes)
      if (!explain::findRule(attribute.name))
        others.insert(attribute.name);
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

} // namespace lanescope::views

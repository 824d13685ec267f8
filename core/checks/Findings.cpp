#include "core/checks/Findings.h"

#include "core/checks/Drift.h"
#include "core/checks/Kinship.h"
#include "core/checks/Mismatch.h"
#include "core/text/Lines.h"

#include <algorithm>
#include <set>

namespace lanescope::checks {
namespace {

std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i)
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  return text;
}

std::string spell(const std::optional<std::string>& value) {
  return !value ? "absent" : value->empty() ? "present" : *value;
}

void sortByCount(std::span<Finding> all) {
  std::ranges::sort(all, {}, [](const Finding& each) {
    return std::pair(-std::ssize(each.rows), each.rows.front().line);
  });
}

/// What happened to an attribute, and its name.
using Edit = std::pair<std::string, std::string>;
using Edits = std::set<Edit>;

Edit editOf(const AttributeDifference& each) {
  return {!each.expected ? "gain" : !each.actual ? "lose" : "differ", each.attribute};
}

/// Such as "gain a and b; lose c".
std::string tell(const Edits& edits, bool singular) {
  std::map<std::string, std::vector<std::string>> byVerb;
  for (const auto& [verb, attribute] : edits)
    byVerb[verb].push_back(attribute);
  std::string text;
  for (const auto& [verb, attributes] : byVerb)
    text += (text.empty() ? "" : "; ") + verb + (singular ? "s" : "") +
            (verb == "differ" ? " in " : " ") + listed(attributes);
  return text;
}

/// Functions that differ alike make one finding. Those that have the commonest difference and more
/// are told by what they have besides.
std::vector<Finding> groupDrift(const std::vector<AttributeDifference>& drift) {
  std::map<std::string, Edits> editsOf;
  for (const AttributeDifference& each : drift)
    editsOf[each.function].insert(editOf(each));
  std::map<Edits, int> counts;
  for (const auto& entry : editsOf)
    ++counts[entry.second];
  if (counts.empty())
    return {};
  const Edits common = std::ranges::max_element(counts, {}, [](const auto& entry) {
                         return std::pair(entry.second, -std::ssize(entry.first));
                       })->first;

  enum class Rank : std::uint8_t { Common, Besides, Other };
  std::map<std::pair<Rank, Edits>, std::set<std::string>> groups;
  for (const auto& [function, edits] : editsOf) {
    Edits besides;
    for (const Edit& edit : edits)
      if (!common.contains(edit))
        besides.emplace("differ", edit.second);
    const Rank rank = edits == common                        ? Rank::Common
                      : std::ranges::includes(edits, common) ? Rank::Besides
                                                             : Rank::Other;
    groups[{rank, rank == Rank::Besides ? besides : edits}].insert(function);
  }
  std::vector<Finding> all;
  std::map<std::string, std::pair<Rank, std::size_t>> placeOf;
  for (const auto& [key, functions] : groups) {
    const auto& [rank, edits] = key;
    const bool one = functions.size() == 1;
    for (const std::string& function : functions)
      placeOf[function] = {rank, all.size()};
    all.push_back(
        Finding{(one ? *functions.begin() : std::to_string(functions.size()) + " functions") +
                (rank != Rank::Besides ? " "
                 : one                 ? " does the same, and also "
                                       : " do the same, and also ") +
                tell(edits, one)});
  }
  for (const AttributeDifference& each : drift)
    if (const auto [rank, place] = placeOf.at(each.function);
        rank != Rank::Besides || !common.contains(editOf(each)))
      all[place].rows.push_back(
          {each.function, each.attribute, spell(each.expected), spell(each.actual), each.line});
  return all;
}

bool isOfGroups(const std::string& pattern) {
  return pattern.starts_with("attributes ") || pattern.find("Function Attrs:") != std::string::npos;
}

} // namespace

std::vector<Finding> findings(const CheckRun& run) {
  if (std::ranges::count(run.checks, Status::Failed, &Check::status) == 0)
    return {};
  std::vector<Finding> all = groupDrift(findDrift(run));
  const std::size_t drifts = all.size();

  const std::vector<std::string_view> output = text::splitLines(run.output);
  const std::vector<std::string_view> owners = functionsOfLines(output);
  std::vector<LineChange> changes = realign(run);
  std::erase_if(changes, [&](const LineChange& change) {
    return drifts > 0 &&
           (isOfGroups(change.mismatch.expected) || isOfGroups(change.mismatch.actual));
  });
  std::ranges::move(groupChanges(changes, owners), std::back_inserter(all));
  std::set<int> explained;
  for (const LineChange& change : changes)
    explained.insert(change.checkLine);

  // These fail by a variable, a regular expression or a -NOT, which no diff shows.
  std::map<std::string, std::vector<Finding::Row>> others;
  for (const Check& check : run.checks) {
    if (check.status != Status::Failed || explained.contains(check.line))
      continue;
    const auto mismatch = findMismatch(check, output);
    const bool ofGroups =
        isOfGroups(check.pattern) ||
        (mismatch && mismatch->wanted.starts_with('#') && mismatch->found.starts_with('#'));
    const std::string complaint = drifts > 0 && ofGroups ? "attribute groups, as a result"
                                  : mismatch             ? complaintOf(*mismatch)
                                                         : "";
    const auto line = static_cast<std::size_t>(mismatch ? mismatch->line
                                                        : check.range.value_or(Range()).start.line);
    others[complaint.empty() ? check.prefix + check.suffix + ": " + check.error : complaint]
        .push_back({std::string(owners.empty() ? "" : owners[std::min(line, owners.size() - 1)]),
                    "", mismatch ? mismatch->expected : check.pattern,
                    mismatch ? mismatch->actual : "", check.line});
  }
  for (const auto& [complaint, rows] : others)
    all.push_back({titleOfFailures(rows, complaint), rows});
  sortByCount(std::span(all).subspan(drifts));
  return all;
}

} // namespace lanescope::checks

#include "core/checks/Findings.h"

#include "core/checks/Drift.h"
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

std::string complaint(const Check& check, const std::optional<Mismatch>& mismatch) {
  if (!mismatch || (mismatch->wanted.empty() && mismatch->found.empty()))
    return check.prefix + check.suffix + ": " + check.error;
  return mismatch->wanted.empty()  ? "did not expect " + mismatch->found
         : mismatch->found.empty() ? "expected " + mismatch->wanted + ", which is missing"
                                   : "expected " + mismatch->wanted + ", got " + mismatch->found;
}

} // namespace

std::vector<Finding> findings(const CheckRun& run) {
  if (std::ranges::count(run.checks, Status::Failed, &Check::status) == 0)
    return {};
  std::vector<Finding> all = groupDrift(findDrift(run));
  const std::size_t drifts = all.size();

  const std::vector<std::string_view> output = text::splitLines(run.output);
  const std::vector<std::string_view> owners = functionsOfLines(output);
  std::map<std::string, std::size_t> byTitle;
  std::set<std::string> notOnIntrinsics;
  for (const Check& check : run.checks) {
    if (check.status != Status::Failed)
      continue;
    const auto mismatch = findMismatch(check, output);
    const bool ofGroups =
        check.pattern.starts_with("attributes ") ||
        check.pattern.find("Function Attrs:") != std::string::npos ||
        (mismatch && mismatch->wanted.starts_with('#') && mismatch->found.starts_with('#'));
    const std::string title =
        drifts > 0 && ofGroups ? "attribute groups, as a result" : complaint(check, mismatch);
    const auto [place, fresh] = byTitle.try_emplace(title, all.size());
    if (fresh)
      all.push_back({title});
    const auto line = static_cast<std::size_t>(mismatch ? mismatch->line
                                                        : check.range.value_or(Range()).start.line);
    all[place->second].rows.push_back(
        {std::string(owners.empty() ? "" : owners[std::min(line, owners.size() - 1)]), "",
         mismatch ? mismatch->expected : check.pattern, mismatch ? mismatch->actual : "",
         check.line});
    if (!mismatch || mismatch->actual.find("@llvm.") == std::string::npos)
      notOnIntrinsics.insert(title);
  }
  for (Finding& finding : std::span(all).subspan(drifts)) {
    const std::size_t count = finding.rows.size();
    finding.title = (count == 1 ? "1 check fails: " : std::to_string(count) + " checks fail: ") +
                    finding.title +
                    (notOnIntrinsics.contains(finding.title) ? ""
                     : count == 1                            ? ", on an intrinsic"
                                                             : ", each on an intrinsic");
  }
  sortByCount(std::span(all).subspan(drifts));
  return all;
}

} // namespace lanescope::checks

#include "core/checks/Kinship.h"

#include <QRegularExpression>
#include <algorithm>
#include <map>

namespace lanescope::checks {
namespace {

using Rows = std::vector<Finding::Row>;

enum class Sort : std::uint8_t { Cost, Numbers, Opcode, Words, Gone, New, Moved };

/// What changes that are alike have in common.
struct Kin {
  auto operator<=>(const Kin&) const = default;

  Sort sort = Sort::Words;
  std::string before;
  std::string after;
};

/// Empty for a label, a comment and the like.
std::string opcodeIn(const std::string& line) {
  static const QRegularExpression opcode(
      R"(^(?:[^=;]*? = (?:(?:tail|nofpexcept|nuw|nsw|renamable|early-clobber) )*)?(?:@!?%p\d+ )?([a-zA-Z][\w.]*)(?:[ ;]|$))");
  return opcode.match(QString::fromStdString(line).simplified()).captured(1).toStdString();
}

QString withoutNumbers(const std::string& line) {
  static const QRegularExpression numbered(
      R"((?<![\w.])(%[a-zA-Z]*|[vsa]|\$[a-z]+|\.?L?BB|%bb\.|bb\.|\$L__BB)(?:[\d_]+|\[\d+:\d+\]|<\d+>)(?![a-zA-Z]))");
  return QString::fromStdString(line).simplified().replace(numbered, R"(\1)");
}

Kin kinOf(const LineChange& change) {
  static const QRegularExpression cost("Found (?:an estimated cost|costs) of (.+?) for[: ]|"
                                       "(Invalid) cost for");
  if (change.kind != LineChange::Kind::Changed)
    return {change.kind == LineChange::Kind::Gone  ? Sort::Gone
            : change.kind == LineChange::Kind::New ? Sort::New
                                                   : Sort::Moved};
  const Mismatch& mismatch = change.mismatch;
  const auto costIn = [](const std::string& line) {
    const QRegularExpressionMatch match = cost.match(QString::fromStdString(line));
    return (match.captured(1) + match.captured(2).toLower()).toStdString();
  };
  if (Kin costs{Sort::Cost, costIn(mismatch.expected), costIn(mismatch.actual)};
      !costs.before.empty() && !costs.after.empty() && costs.before != costs.after)
    return costs;
  if (withoutNumbers(mismatch.expected) == withoutNumbers(mismatch.actual))
    return {Sort::Numbers};
  if (Kin opcodes{Sort::Opcode, opcodeIn(mismatch.expected), opcodeIn(mismatch.actual)};
      !opcodes.before.empty() && !opcodes.after.empty() && opcodes.before != opcodes.after)
    return opcodes;
  return {Sort::Words, complaintOf(mismatch)};
}

/// ": 4 cvt.u16.u32, 2 ret and others", of the commonest; or nothing.
std::string census(const Rows& rows, std::string Finding::Row::* side) {
  constexpr std::size_t mostListed = 3;
  std::map<std::string, std::size_t> counts;
  for (const Finding::Row& row : rows)
    ++counts[opcodeIn(row.*side)];
  counts.erase("");
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, {}, [&](const auto& each) {
    return std::pair(rows.size() - each.second, each.first);
  });
  std::string text;
  std::size_t listed = 0;
  for (const auto& [opcode, count] : std::span(sorted).first(std::min(sorted.size(), mostListed))) {
    text += (listed == 0 ? ": " : ", ") +
            (count == rows.size() ? "" : std::to_string(count) + ' ') + opcode;
    listed += count;
  }
  return text + (listed > 0 && listed < rows.size() ? " and others" : "");
}

std::string whereOnIntrinsics(const Rows& rows) {
  if (!std::ranges::all_of(rows, [](const Finding::Row& row) {
        return row.actual.find("@llvm.") != std::string::npos;
      }))
    return "";
  return rows.size() == 1 ? ", on an intrinsic" : ", each on an intrinsic";
}

std::string titleOf(const Kin& kin, const Rows& rows) {
  const bool one = rows.size() == 1;
  const std::string count = std::to_string(rows.size());
  const std::string lines = count + (one ? " line " : " lines ");
  switch (kin.sort) {
  case Sort::Cost:
    return count + (one ? " cost " : " costs ") +
           (kin.before.empty() ? "changed, each in its own way"
                               : "went from " + kin.before + " to " + kin.after) +
           whereOnIntrinsics(rows);
  case Sort::Numbers:
    return lines + (one ? "differs" : "differ") + " only in the numbers of registers or labels";
  case Sort::Opcode:
    return lines + (one ? "has " : "have ") + kin.after + " in place of " + kin.before;
  case Sort::Gone:
    return lines + (one ? "is" : "are") + " gone" + census(rows, &Finding::Row::expected);
  case Sort::New:
    return lines + (one ? "is" : "are") + " new" + census(rows, &Finding::Row::actual);
  case Sort::Moved:
    return lines + "moved" + census(rows, &Finding::Row::actual);
  case Sort::Words:
    break;
  }
  return kin.before.empty() ? lines + "changed" + (one ? "" : ", each in its own way")
                            : titleOfFailures(rows, kin.before);
}

} // namespace

std::string complaintOf(const Mismatch& mismatch) {
  if (mismatch.wanted.empty() && mismatch.found.empty())
    return "";
  return mismatch.wanted.empty()  ? "did not expect " + mismatch.found
         : mismatch.found.empty() ? "expected " + mismatch.wanted + ", which is missing"
                                  : "expected " + mismatch.wanted + ", got " + mismatch.found;
}

std::string titleOfFailures(const Rows& rows, const std::string& complaint) {
  return (rows.size() == 1 ? "1 check fails: " : std::to_string(rows.size()) + " checks fail: ") +
         complaint + whereOnIntrinsics(rows);
}

std::vector<Finding> groupChanges(std::span<const LineChange> changes,
                                  std::span<const std::string_view> owners) {
  std::vector<Kin> kins;
  std::ranges::transform(changes, std::back_inserter(kins), kinOf);
  std::map<Kin, std::size_t> sizes;
  for (const Kin& kin : kins)
    ++sizes[kin];
  // Many groups of one would say less than one group of many.
  constexpr int mostAlone = 3;
  std::map<Sort, int> alone;
  for (const auto& [kin, size] : sizes)
    alone[kin.sort == Sort::Opcode ? Sort::Words : kin.sort] += size == 1 ? 1 : 0;

  std::map<Kin, Rows> groups;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Mismatch& mismatch = changes[i].mismatch;
    const Sort broad = kins[i].sort == Sort::Opcode ? Sort::Words : kins[i].sort;
    const std::size_t line = std::min<std::size_t>(mismatch.line, owners.size() - 1);
    groups[sizes[kins[i]] == 1 && alone[broad] > mostAlone ? Kin{broad} : kins[i]].push_back(
        {std::string(owners.empty() ? "" : owners[line]), "", mismatch.expected, mismatch.actual,
         changes[i].checkLine});
  }
  std::vector<Finding> all;
  all.reserve(groups.size());
  for (const auto& [kin, rows] : groups)
    all.push_back({titleOf(kin, rows), rows});
  return all;
}

} // namespace lanescope::checks

#include "core/checks/Realignment.h"

#include "core/checks/Writing.h"
#include "core/text/Lines.h"
#include "core/text/Subsequence.h"
#include "core/work/Stop.h"

#include <QRegularExpression>
#include <algorithm>
#include <map>

namespace lanescope::checks {
namespace {

/// A line of the output or the checks of one, ready for comparing.
struct Prepared {
  /// What lies between patterns, with each run of blanks as one.
  std::vector<std::string> fragments;
  /// Sorted hashes.
  std::vector<std::size_t> words;
  std::size_t firstWord = 0;
};

Prepared prepare(std::string_view line, bool isPattern) {
  static const QRegularExpression open(R"(\{\{.*?\}\}+|\[\[(?!\[)(?:\[[^\]]*\]|.)*?\]\])");
  static const QRegularExpression separator(R"([\s,;()]+)");
  const QString text = QString::fromUtf8(line.data(), std::ssize(line)).simplified();
  Prepared prepared;
  for (const QString& fragment : isPattern ? text.split(open) : QStringList(text)) {
    prepared.fragments.push_back(fragment.toStdString());
    for (const QString& word : fragment.split(separator, Qt::SkipEmptyParts))
      prepared.words.push_back(qHash(word));
  }
  prepared.firstWord = prepared.words.empty() ? 0 : prepared.words.front();
  std::ranges::sort(prepared.words);
  return prepared;
}

/// A check, with the -SAME checks that follow it.
struct Expected {
  const Check* check;
  std::string pattern;
  Prepared prepared;

  bool mustFollow() const { return check->suffix == "-NEXT" || check->suffix == "-EMPTY"; }

  bool fits(const Prepared& line) const {
    const std::string& text = line.fragments.front();
    if (check->suffix == "-EMPTY")
      return text.empty();
    std::size_t at = 0;
    return std::ranges::all_of(prepared.fragments, [&](const std::string& fragment) {
      at = text.find(fragment, at);
      return at != text::nowhere && (at += fragment.size(), true);
    });
  }

  /// From 0 to 1, and 0 for a line that is something else.
  float likeness(const Prepared& line) const {
    std::vector<std::size_t> common;
    std::ranges::set_intersection(prepared.words, line.words, std::back_inserter(common));
    // A pattern need not spell the whole line.
    const std::size_t most = prepared.fragments.size() > 1 || !mustFollow()
                                 ? prepared.words.size()
                                 : std::max(prepared.words.size(), line.words.size());
    const float share = static_cast<float>(common.size()) / std::max(static_cast<float>(most), 1.F);
    return share >= 0.5F || (!common.empty() && prepared.firstWord == line.firstWord) ? share : 0;
  }
};

/// The pairs, rising on both sides, with the highest sum of scores.
std::vector<text::Pair> bestPairs(text::Pair from, text::Pair to, const auto& score) {
  const std::size_t rows = to.first - from.first;
  const std::size_t columns = to.second - from.second;
  std::vector<float> best((rows + 1) * (columns + 1));
  const auto at = [&](std::size_t row, std::size_t column) -> float& {
    return best[row * (columns + 1) + column];
  };
  for (std::size_t row = rows; row-- > 0;) {
    work::checkStop();
    for (std::size_t column = columns; column-- > 0;)
      at(row, column) =
          std::max({at(row + 1, column), at(row, column + 1),
                    at(row + 1, column + 1) + score(from.first + row, from.second + column)});
  }
  std::vector<text::Pair> pairs;
  for (std::size_t row = 0, column = 0; row < rows && column < columns;)
    if (const float own = score(from.first + row, from.second + column);
        own > 0 && at(row, column) == at(row + 1, column + 1) + own)
      pairs.emplace_back(from.first + row++, from.second + column++);
    else
      ++(at(row, column) == at(row + 1, column) ? row : column);
  return pairs;
}

/// As bestPairs(), but a window at a time, so that a long function takes linear time.
std::vector<text::Pair> pairUp(text::Pair from, text::Pair to, const auto& score) {
  constexpr std::size_t mostRows = 200;
  constexpr std::size_t mostCells = 2 * mostRows * mostRows;
  std::vector<text::Pair> pairs;
  while (from.first < to.first && from.second < to.second) {
    const std::size_t rows = std::min(mostRows, to.first - from.first);
    const text::Pair end{from.first + rows, std::min(to.second, from.second + mostCells / rows)};
    // What lies late in a window may do better in the next.
    const std::size_t settled = end.first == to.first ? end.first : from.first + rows / 2;
    for (const text::Pair& pair : bestPairs(from, end, score))
      if (pair.first < settled)
        from.second = pairs.emplace_back(pair).second + 1;
    from.first = settled;
  }
  return pairs;
}

/// Some checks that FileCheck did not match, and the lines in which it would have looked.
class Block {
public:
  Block(std::span<const Check> checks, std::span<const std::string_view> output, std::size_t first,
        std::size_t end)
      : output_(output.subspan(first, end - first)), offset_(first) {
    for (const std::string_view line : output_)
      lines_.push_back(prepare(line, false));
    for (const Check& check : checks)
      if (check.suffix == "-SAME" && !expected_.empty())
        expected_.back().pattern += "{{.*}}" + check.pattern;
      else if (check.suffix != "-NOT" && check.suffix != "-SAME")
        expected_.push_back({&check, check.pattern});
    for (Expected& each : expected_)
      each.prepared = prepare(each.pattern, true);
    std::erase_if(expected_, [&](const Expected& each) {
      // One such as {{.*}} matches anywhere, and would take a line from a check that needs it.
      return (each.prepared.words.empty() && !each.mustFollow()) ||
             (each.check->suffix == "-DAG" &&
              std::ranges::any_of(lines_, [&](const Prepared& line) { return each.fits(line); }));
    });
  }

  std::vector<LineChange> changes() {
    const text::Pair end{expected_.size(), lines_.size()};
    std::vector<text::Pair> same = pairUp({}, end, [&](std::size_t check, std::size_t line) {
      return expected_[check].fits(lines_[line]) ? 1.F : 0.F;
    });
    same.push_back(end);
    for (text::Pair from; const text::Pair& to : same) {
      for (const text::Pair& like : pairUp(from, to, [&](std::size_t check, std::size_t line) {
             return expected_[check].likeness(lines_[line]);
           })) {
        addGap(from, like);
        add(LineChange::Kind::Changed, like);
        from = {like.first + 1, like.second + 1};
      }
      addGap(from, to);
      from = {to.first + 1, to.second + 1};
    }
    findMoves();
    return std::move(changes_);
  }

private:
  void add(LineChange::Kind kind, text::Pair at) {
    using enum LineChange::Kind;
    const Expected& expected = expected_[at.first];
    const std::string pattern = kind == New ? "" : expected.pattern;
    const std::string actual(kind == Gone ? "" : text::trim(output_[at.second]));
    const int line = static_cast<int>(offset_ + at.second);
    changes_.push_back(
        {kind == Changed && expected.prepared.fragments.size() == 1, kind, expected.check->line,
         kind == Changed ? compareLines(line, pattern, actual) : Mismatch{line, pattern, actual}});
    places_.push_back(at);
  }

  void addGap(text::Pair from, text::Pair to) {
    for (std::size_t check = from.first; check < to.first; ++check)
      add(LineChange::Kind::Gone, {check, from.second});
    if (to.first < expected_.size() &&
        std::ranges::all_of(std::span(expected_).subspan(from.first, to.first + 1 - from.first),
                            &Expected::mustFollow))
      for (std::size_t line = from.second; line < to.second; ++line)
        add(LineChange::Kind::New, {to.first, line});
  }

  void findMoves() {
    using enum LineChange::Kind;
    std::multimap<std::string_view, std::size_t> fresh;
    for (std::size_t i = 0; i < changes_.size(); ++i)
      if (changes_[i].kind == New)
        fresh.emplace(lines_[places_[i].second].fragments.front(), i);
    for (std::size_t i = 0; i < changes_.size(); ++i)
      if (const auto twin = fresh.find(expected_[places_[i].first].prepared.fragments.front());
          changes_[i].kind == Gone && twin != fresh.end()) {
        LineChange& there = changes_[twin->second];
        changes_[i].kind = Moved;
        changes_[i].mismatch.line = there.mismatch.line;
        changes_[i].mismatch.actual = there.mismatch.actual;
        there.checkLine = 0;
        fresh.erase(twin);
      }
    std::erase_if(changes_, [](const LineChange& each) { return each.checkLine == 0; });
  }

  std::span<const std::string_view> output_;
  std::size_t offset_;
  std::vector<Prepared> lines_;
  std::vector<Expected> expected_;
  std::vector<LineChange> changes_;
  /// For each change.
  std::vector<text::Pair> places_;
};

} // namespace

std::vector<LineChange> realign(const CheckRun& run) {
  const std::vector<std::string_view> output = text::splitLines(run.output);
  // A -NOT that holds has the range that it searched, and marks no place.
  const auto anchors = [](const Check& check) {
    return check.status == Status::Matched && check.range && !check.searched;
  };
  std::vector<LineChange> changes;
  std::size_t from = 0;
  for (auto first = run.checks.begin(); first != run.checks.end();) {
    if (anchors(*first)) {
      from = std::min<std::size_t>((first++)->range.value_or(Range()).end.line + 1, output.size());
      continue;
    }
    const auto end = std::find_if(first, run.checks.end(), anchors);
    const std::size_t to = std::clamp<std::size_t>(
        end == run.checks.end() ? output.size() : end->range.value_or(Range()).start.line, from,
        output.size());
    if (std::ranges::count(first, end, Status::Failed, &Check::status) > 0)
      std::ranges::move(Block({first, end}, output, from, to).changes(),
                        std::back_inserter(changes));
    first = end;
  }
  return changes;
}

std::string withActualText(std::string_view checkFile, std::span<const LineChange> changes) {
  const std::vector<std::string_view> lines = text::splitLines(checkFile);
  std::map<std::size_t, const Mismatch*> byOffset;
  for (const LineChange& change : changes) {
    const auto index = static_cast<std::size_t>(change.checkLine) - 1;
    if (!change.canBeAccepted || index >= lines.size())
      continue;
    std::string line(lines[index]);
    std::ranges::replace(line, '\t', ' ');
    if (const std::size_t at = line.rfind(change.mismatch.expected); at != text::nowhere)
      byOffset.emplace(static_cast<std::size_t>(lines[index].data() - checkFile.data()) + at,
                       &change.mismatch);
  }
  std::string text;
  std::size_t done = 0;
  for (const auto& [offset, mismatch] : byOffset) {
    text.append(checkFile.substr(done, offset - done)).append(patternFor(mismatch->actual));
    done = offset + mismatch->expected.size();
  }
  return text.append(checkFile.substr(done));
}

} // namespace lanescope::checks

#include "core/runs/WaveHistory.h"

#include "core/explain/SourceMap.h"
#include "core/text/ModuleText.h"
#include "core/work/Stop.h"

#include <bit>
#include <charconv>

namespace lanescope::runs {

using launch::LanesOf;
using launch::LogEntry;
using Kind = LogEntry::Kind;

namespace {

/// Without its indentation, attributes' numbers and metadata.
std::string plainText(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return std::string(line.substr(0, std::min(line.find(", !"), line.find(" #"))));
}

} // namespace

std::string LaneValues::spell(unsigned lane, bool asHex) const {
  if ((lanes >> lane & 1) == 0)
    return "";
  std::string text;
  for (const auto& [type, cells] : parts) {
    std::array<char, 16> digits{};
    text += text.empty() ? "" : ", ";
    text += asHex || isPointer
                ? "0x" + std::string(digits.data(),
                                     std::to_chars(digits.data(), digits.data() + digits.size(),
                                                   cells[lane], 16)
                                         .ptr)
                : launch::spell(cells[lane], type);
  }
  return parts.size() > 1 ? '<' + text + '>' : text;
}

std::optional<launch::WaveId> waveNumbered(std::uint64_t number, const launch::Launched& launch) {
  const unsigned inBlock = wavesInBlock(launch);
  if (number >= launch::volumeOf(launch.shape.grid) * inBlock)
    return std::nullopt;
  return launch::WaveId{launch::placeOf(number / inBlock, launch.shape.grid),
                        static_cast<std::uint32_t>(number % inBlock)};
}

unsigned wavesInBlock(const launch::Launched& launch) {
  return (launch::volumeOf(launch.shape.block) - 1) / launch.waveSize + 1;
}

std::pair<launch::WaveId, unsigned> waveOf(const launch::Sighting& seen,
                                           const launch::Launched& launch) {
  const std::uint32_t rank = launch::rankOf(seen.thread, launch.shape.block);
  return {{seen.block, rank / launch.waveSize}, rank % launch.waveSize};
}

WaveHistory::WaveHistory(launch::WaveLog log, const trace::Trace& trace, trace::StepIndex step)
    : log_(std::move(log)), step_(step), sites_(log_.sites.size()), runs_(sites_.size()),
      values_(sites_.size()) {
  for (std::uint32_t index = 0; index < log_.size(); ++index) {
    const LogEntry entry = log_.entry(index);
    if (entry.kind == Kind::Run) {
      runs_.at(entry.site).push_back(rows_.size());
      rows_.push_back(index);
    } else if (entry.kind == Kind::Value && entry.part == 0) {
      values_.at(entry.site).push_back(index);
    }
  }
  if (rows_.empty() || log_.width > launch::widestWave)
    throw std::runtime_error("the launch ended before this wave began");
  work::checkStop();
  resolveSites(trace);
  spreadLines();
  summarise();
}

void WaveHistory::resolveSites(const trace::Trace& trace) {
  const text::Names names(trace, step_);
  const explain::SourceMap source(trace);
  std::map<std::uint32_t, std::vector<SiteIndex>> byFunction;
  for (SiteIndex index = 0; index < sites_.size(); ++index)
    byFunction[log_.sites[index].function].push_back(index);
  for (const auto& [name, indices] : byFunction) {
    const trace::SymbolId function = names.findFunction(log_.names.at(name));
    const trace::Change* state =
        function.valid() ? text::lastStateAsIr(trace, function, step_) : nullptr;
    if (!state)
      continue;
    const trace::Body body = trace.body(trace.version(state->version));
    const std::vector<trace::InstructionId> ids = trace.identities(*state);
    const std::vector<std::string_view> lines = text::splitLines(body.text);
    std::unordered_map<trace::ValueIndex, SiteIndex> byValue;
    for (const SiteIndex index : indices)
      byValue[log_.sites[index].position +
              (log_.sites[index].isArgument ? 0 : body.arguments.size())] = index;
    for (const SiteIndex index : indices) {
      Site& site = sites_[index];
      const std::uint32_t position = log_.sites[index].position;
      site.function = function;
      if (log_.sites[index].isArgument) {
        site.text = site.name = site.value.argument = body.arguments.at(position).name;
        site.variable = trace.origin().gpuSource ? explain::variableIn(site.name) : "";
        site.verdict = body.arguments[position].uniformity;
        continue;
      }
      const trace::Instruction& facts = body.instructions.at(position);
      site.value = {ids.at(position)};
      site.text = plainText(lines.at(facts.line));
      site.name = site.text.starts_with('%') ? site.text.substr(0, site.text.find(" = ")) : "";
      site.variable = source.variableOf(ids[position]);
      site.line = source.lineOf(ids[position], facts);
      site.verdict = facts.uniformity;
      site.endsBlock =
          position + 1 == ids.size() || std::ranges::binary_search(body.blocks, position + 1, {},
                                                                   &trace::Block::firstInstruction);
      for (const trace::ValueIndex operand : facts.operands)
        if (const auto found = byValue.find(operand); found != byValue.end())
          site.operands.push_back(found->second);
    }
  }
}

void WaveHistory::spreadLines() {
  lines_.resize(size());
  // A phi belongs to what follows it, and a helper to its call.
  for (Row row = size(); row-- > 0;) {
    const bool leadsOn =
        row + 1 < size() && depthAt(row + 1) == depthAt(row) && lanesAt(row + 1) == lanesAt(row);
    const int own = sites_[siteAt(row)].line;
    lines_[row] = own > 0 || !leadsOn ? own : lines_[row + 1];
  }
  std::vector<int> atDepth;
  for (Row row = 0; row < size(); ++row) {
    atDepth.resize(depthAt(row) + 1, atDepth.empty() ? 0 : atDepth.back());
    lines_[row] = atDepth.back() = lines_[row] > 0 ? lines_[row] : atDepth.back();
    if (row == 0 || lines_[row] != lines_[row - 1] || lanesAt(row) != lanesAt(row - 1) ||
        (lines_[row] == 0 && sites_[siteAt(row - 1)].endsBlock))
      lineStarts_.push_back(row);
  }
}

void WaveHistory::summarise() {
  constexpr std::uint64_t mostShares = 1024;
  overview_.resize(std::min<std::uint64_t>(size(), mostShares));
  for (std::uint64_t share = 0; share < overview_.size(); ++share) {
    const Row first = share * size() / overview_.size();
    const Row end = (share + 1) * size() / overview_.size();
    std::array<std::uint64_t, launch::widestWave> active{};
    for (Row row = first, next = first; row < end; row = next) {
      while (next < end && lanesAt(next) == lanesAt(row))
        ++next;
      for (const unsigned lane : LanesOf(lanesAt(row))) {
        active[lane] += next - row;
        ends_[lane] = next;
      }
    }
    for (unsigned lane = 0; lane < width(); ++lane)
      overview_[share][lane] = 255 * active[lane] / (end - first);
  }
}

Mask WaveHistory::livingAt(Row row) const {
  Mask living = 0;
  for (unsigned lane = 0; lane < width(); ++lane)
    living |= Mask{row < ends_[lane] || (isCut() && ends_[lane] > 0)} << lane;
  return living;
}

std::optional<LogEntry> WaveHistory::entryOf(Row row, Kind least, Kind most) const {
  for (std::size_t index = rows_[row]; index < endOf(row); ++index)
    if (const LogEntry entry = log_.entry(index); entry.kind >= least && entry.kind <= most)
      return entry;
  return std::nullopt;
}

bool WaveHistory::isBarrier(Row row) const {
  return entryOf(row, Kind::Barrier, Kind::Barrier).has_value();
}

std::optional<WaveAccess> WaveHistory::accessAt(Row row) const {
  const auto entry = entryOf(row, Kind::Load, Kind::Atomic);
  if (!entry)
    return std::nullopt;
  const auto [addresses, start] = log_.cellsOf(*entry);
  return WaveAccess{entry->kind, entry->space, entry->lanes,
                    entry->part, entry->cost,  log_.names.at(entry->name),
                    start,       addresses};
}

LaneValues WaveHistory::valuesOf(SiteIndex site, Row row) const {
  // A lane that left a loop long ago is not worth a wait.
  constexpr std::ptrdiff_t furthest = 1 << 14;
  const std::vector<std::uint32_t>& all = values_[site];
  const auto end = std::ranges::lower_bound(all, endOf(row));
  const bool isRunning = sites_[site].function == sites_[siteAt(row)].function;
  const Mask wanted = livingAt(0);
  LaneValues held;
  for (auto at = end; at != all.begin() && end - at < furthest && held.lanes != wanted;) {
    const LogEntry first = log_.entry(*--at);
    const Mask fresh = first.lanes & ~held.lanes;
    if (fresh == 0 || (isRunning && first.depth != depthAt(row)))
      continue;
    for (std::size_t part = 0; *at + part < log_.size(); ++part) {
      const LogEntry entry = log_.entry(*at + part);
      if (entry.kind != Kind::Value || entry.part != part)
        break;
      const auto [cells, doubtful] = log_.cellsOf(entry);
      held.parts.resize(std::max(held.parts.size(), part + 1));
      held.parts[part].type = {entry.typeKind, std::clamp<unsigned>(entry.typeBits, 1, 64)};
      for (const unsigned lane : LanesOf(fresh))
        held.parts[part].cells[lane] = cells[lane];
      held.doubtful |= doubtful & fresh;
    }
    held.isPointer = first.isPointer != 0;
    held.lanes |= fresh;
  }
  return held;
}

std::optional<Row> WaveHistory::lastRunOf(SiteIndex site, Row row) const {
  const auto after = std::ranges::upper_bound(runs_[site], row);
  return after == runs_[site].begin() ? std::nullopt : std::optional(after[-1]);
}

std::optional<Row> WaveHistory::nextRunOf(SiteIndex site, Row row) const {
  const auto found = std::ranges::lower_bound(runs_[site], row);
  return found == runs_[site].end() ? std::nullopt : std::optional(*found);
}

std::optional<SiteIndex> WaveHistory::find(trace::SymbolId function,
                                           const explain::ValueRef& value) const {
  const auto found = std::ranges::find_if(
      sites_, [&](const Site& site) { return site.function == function && site.value == value; });
  return found == sites_.end() || !value.valid() ? std::nullopt
                                                 : std::optional<SiteIndex>(found - sites_.begin());
}

std::optional<Row> WaveHistory::rowOf(const launch::Sighting& seen, unsigned lane) const {
  if (seen.stack.empty())
    return std::nullopt;
  const auto site = std::ranges::find_if(log_.sites, [&](const launch::LoggedSite& each) {
    return !each.isArgument && each.position == seen.stack[0].position &&
           log_.names.at(each.function) == seen.stack[0].function;
  });
  if (site == log_.sites.end())
    return std::nullopt;
  const std::vector<Row>& rows = runs_[site - log_.sites.begin()];
  // A call's result comes after the blocks of its callee.
  std::optional<Row> earlier;
  for (const Row row : rows) {
    const LogEntry entry = log_.entry(rows_[row]);
    if ((entry.lanes >> lane & 1) == 0)
      continue;
    if (entry.number < seen.clock)
      earlier = row;
    else if (const auto access = seen.address != 0 ? accessAt(row) : std::nullopt;
             !access || seen.address - access->addresses[lane] < access->bytes)
      return row;
  }
  return earlier;
}

std::optional<Row> WaveHistory::nextAtLine(int line, Row from) const {
  for (std::size_t here = stretchOf(from), ahead = 1; ahead <= lineStarts_.size(); ++ahead)
    if (const Row start = lineStarts_[(here + ahead) % lineStarts_.size()]; lines_[start] == line)
      return start;
  return std::nullopt;
}

std::optional<Row> WaveHistory::dearestAccess(Row first, Row last,
                                              std::optional<LogEntry::Space> favoured) const {
  constexpr unsigned aboveAnyCost = 1U << 16;
  std::optional<Row> dearest;
  for (Row row = first, most = 0; row <= last; ++row)
    if (const auto entry = entryOf(row, Kind::Load, Kind::Atomic);
        entry && entry->space != LogEntry::Space::Private) {
      // One conflict weighs as much as the sectors of a request that is coalesced.
      const unsigned weight =
          (entry->space == favoured ? aboveAnyCost : 1) +
          (entry->space == LogEntry::Space::Shared ? 4 * entry->cost + 2 : entry->cost);
      dearest = weight > most ? row : dearest;
      most = std::max(most, weight);
    }
  return dearest;
}

Row WaveHistory::counterpartOf(const WaveHistory& other, Row row) const {
  // The same execution of the same instruction, if it runs as often; or else as far through the
  // runs of its line; or as far through all.
  const Site& theirs = other.site(other.siteAt(row));
  const std::vector<Row>& theirRuns = other.runs_[other.siteAt(row)];
  if (const auto own = find(theirs.function, theirs.value);
      own && runs_[*own].size() == theirRuns.size())
    return runs_[*own][std::ranges::lower_bound(theirRuns, row) - theirRuns.begin()];
  const auto startsOf = [line = other.lineAt(row)](const WaveHistory& history) {
    std::vector<Row> starts = history.lineStarts_;
    std::erase_if(starts, [&](Row start) { return line == 0 || history.lines_[start] != line; });
    return starts;
  };
  const std::vector<Row> before = startsOf(other);
  if (const std::vector<Row> now = startsOf(*this); !now.empty())
    return now[(std::ranges::upper_bound(before, row) - before.begin() - 1) * now.size() /
               before.size()];
  return std::uint64_t{row} * size() / other.size();
}

} // namespace lanescope::runs

#include "core/runs/Profile.h"

#include "core/explain/SourceMap.h"
#include "core/text/ModuleText.h"

#include <cmath>

namespace lanescope::runs {
namespace {

const Tally* find(const auto& tallies, const auto& key) {
  const auto found = tallies.find(key);
  return found == tallies.end() ? nullptr : &found->second;
}

/// Where a bad value came from is no fault in itself.
std::vector<launch::Place> placesOf(const launch::Finding& finding) {
  using enum launch::FindingKind;
  if (finding.other && (finding.kind == Race || finding.kind == BarrierDivergence))
    return {finding.at.place(), finding.other->place()};
  return {finding.at.place()};
}

} // namespace

std::span<const MeasureText> measures() {
  static constexpr std::array all{
      MeasureText{Measure::Executions, "executions", "Executions", "runs",
                  "How often a wave ran it"},
      MeasureText{Measure::LaneUse, "lane-use", "Lane use", "lanes",
                  "The share of a wave's lanes that were active"},
      MeasureText{Measure::Sectors, "sectors", "Sectors a request", "sect",
                  "How many pieces of 32 bytes one wave's access to global memory touched"},
      MeasureText{Measure::Conflicts, "bank-conflicts", "Bank conflicts", "confl",
                  "The extra passes that shared memory needed"},
      MeasureText{Measure::Cost, "cost", "Executions × cost", "work",
                  "Executions times LLVM's cost in throughput. It is no time"}};
  return all;
}

const MeasureText& textOf(Measure measure) {
  return measures()[static_cast<std::size_t>(measure)];
}

Tally& Tally::operator+=(const Tally& other) {
  counts += other.counts;
  executions = std::max(executions, other.executions);
  cost += other.cost;
  differed |= other.differed;
  return *this;
}

Profile::Profile(Launch launch, const trace::Trace& trace, trace::StepIndex step)
    : launch_(std::move(launch)), step_(step) {
  const text::Names names(trace, step);
  const explain::SourceMap source(trace);
  for (const launch::FunctionProfile& function : launch_.profile) {
    const trace::SymbolId symbol = names.findFunction(function.function);
    const trace::Change* state =
        symbol.valid() ? text::lastStateAsIr(trace, symbol, step) : nullptr;
    if (!state)
      continue;
    const trace::Body body = trace.body(trace.version(state->version));
    const std::vector<trace::InstructionId> ids = trace.identities(*state);
    for (std::size_t i = 0; i < launch_.findings.size(); ++i)
      for (const launch::Place& place : placesOf(launch_.findings[i]))
        if (place.function == function.function && place.position < ids.size())
          findings_.try_emplace(ids[place.position], i);
    for (const auto& [position, counts, differed] : function.instructions) {
      if (position >= std::min(ids.size(), body.instructions.size()))
        continue;
      const trace::Instruction& facts = body.instructions[position];
      const Tally tally{
          counts, counts.waveInstructions,
          counts.waveInstructions *
              std::max<std::int64_t>(facts.costs[trace::CostKind::Throughput].value, 0),
          differed};
      const auto block =
          std::ranges::upper_bound(body.blocks, position, {}, &trace::Block::firstInstruction);
      instructions_[ids[position]] += tally;
      blocks_[ids.at(block[-1].firstInstruction)] += tally;
      functions_[symbol] += tally;

      if (const int line = source.lineOf(ids[position], facts); line > 0)
        lines_[line] += tally;
    }
  }
  for (auto& [line, tally] : lines_)
    if (source.onlyCloses(line))
      tally.cost = 0;
  const auto measureAll = [this](Level level, const auto& tallies) {
    for (const MeasureText& each : measures())
      for (double& greatest = greatest_[{level, each.measure}]; const auto& entry : tallies)
        greatest = std::max(greatest, amountOf(entry.second, each.measure).value_or(0));
  };
  measureAll(Level::Instruction, instructions_);
  measureAll(Level::Line, lines_);
  measureAll(Level::Block, blocks_);
  measureAll(Level::Function, functions_);
}

const Tally* Profile::ofInstruction(trace::InstructionId instruction) const {
  return find(instructions_, instruction);
}
const Tally* Profile::ofLine(int line) const {
  return find(lines_, line);
}
const Tally* Profile::ofBlock(trace::InstructionId first) const {
  return find(blocks_, first);
}
const Tally* Profile::ofFunction(trace::SymbolId function) const {
  return find(functions_, function);
}

const launch::Finding* Profile::findingAt(trace::InstructionId instruction) const {
  const auto found = findings_.find(instruction);
  return found == findings_.end() ? nullptr : &launch_.findings[found->second];
}

const launch::Finding* Profile::findingAt(int line) const {
  const auto found = std::ranges::find_if(launch_.findings, [&](const launch::Finding& each) {
    return std::ranges::count(placesOf(each), line, &launch::Place::line) > 0;
  });
  return found == launch_.findings.end() ? nullptr : &*found;
}

std::optional<double> Profile::amountOf(const Tally& tally, Measure measure) const {
  const launch::MemoryCounts memory = tally.counts.memory.value_or(launch::MemoryCounts());
  const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
    return whole > 0 ? std::optional(static_cast<double>(part) / whole) : std::nullopt;
  };
  switch (measure) {
  case Measure::Executions:
    return tally.executions;
  case Measure::LaneUse:
    return ratio(tally.counts.laneInstructions, tally.counts.waveInstructions * launch_.waveSize);
  case Measure::Sectors:
    return ratio(memory.loads.sectors + memory.stores.sectors,
                 memory.loads.requests + memory.stores.requests);
  case Measure::Conflicts:
    return ratio(memory.bankConflicts, memory.sharedAccesses > 0 ? 1 : 0);
  default:
    return tally.cost;
  }
}

double Profile::heatOf(const Tally& tally, Measure measure, Level level) const {
  const double amount = amountOf(tally, measure).value_or(measure == Measure::LaneUse ? 1 : 0);
  const double greatest = greatest_.at({level, measure});
  // A wave of words in a row takes an eighth of the sectors that scattered ones do.
  return measure == Measure::LaneUse ? 1 - amount
         : measure == Measure::Sectors
             ? std::clamp(std::log2(8 * std::max(amount, 1.0) / launch_.waveSize) / 3, 0.0, 1.0)
         : greatest > 0 ? amount / greatest
                        : 0;
}

} // namespace lanescope::runs

#include "core/dump/Facts.h"

#include "core/explain/ControlFlow.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <span>

namespace lanescope::dump {
namespace {

using namespace trace;
using Lines = std::vector<std::string_view>;
constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view divergent = "  DIVERGENT: ";

/// The lines under each heading, for the function that it names. Several may have no name.
std::vector<std::pair<Analysed*, Lines>>
sectionsOf(std::string_view printed, std::string_view heading, std::span<Analysed> functions) {
  std::multimap<std::string_view, Analysed*> waiting;
  for (Analysed& function : functions)
    waiting.emplace(function.version.name, &function);
  std::vector<std::pair<Analysed*, Lines>> sections;
  bool inside = false;
  for (const std::string_view line : text::splitLines(printed)) {
    if (line.starts_with(heading)) {
      std::string_view name = line.substr(heading.size());
      name.remove_suffix(name.ends_with("':") ? 2 : 0);
      name.remove_prefix(heading.starts_with("Machine") && name.starts_with('@') ? 1 : 0);
      const auto found = waiting.lower_bound(name);
      inside = found != waiting.end() && found->first == name;
      if (inside) {
        sections.emplace_back(found->second, Lines());
        waiting.erase(found);
      }
    } else if (line.find(" for function '") != nowhere && !line.starts_with(' ')) {
      inside = false;
    } else if (inside) {
      sections.back().second.push_back(line);
    }
  }
  return sections;
}

Cost costAt(std::string_view text) {
  Cost cost{Cost::State::Known};
  if (std::from_chars(text.data(), text.data() + text.size(), cost.value).ec != std::errc())
    cost = {Cost::State::Invalid};
  return cost;
}

Uniformity verdict(bool isDivergent) {
  return isDivergent ? Uniformity::Divergent : Uniformity::Uniform;
}

void inferSources(Body& body, const std::vector<std::string_view>& lines) {
  const auto isDivergent = [&](ValueIndex value) {
    return (value < body.arguments.size()
                ? body.arguments[value].uniformity
                : body.instructions[value - body.arguments.size()].uniformity) ==
           Uniformity::Divergent;
  };
  for (Argument& argument : body.arguments)
    argument.seed =
        argument.uniformity == Uniformity::Divergent ? Seed::SourceOfDivergence : Seed::None;
  for (Instruction& instruction : body.instructions) {
    const std::string_view line = lines.at(instruction.line);
    const bool asksTarget =
        std::ranges::any_of(std::array{"call ", "invoke ", "= load ", "= atomicrmw ", "= cmpxchg ",
                                       "= addrspacecast ", "= extractvalue "},
                            [&](const char* word) { return line.find(word) != nowhere; });
    const bool fed = std::ranges::any_of(instruction.operands, isDivergent);
    if (asksTarget && instruction.uniformity == Uniformity::Divergent && !fed)
      instruction.seed = Seed::SourceOfDivergence;
    else if (asksTarget && instruction.uniformity == Uniformity::Uniform && fed)
      instruction.seed = Seed::AlwaysUniform;
  }
}

} // namespace

void readUniformity(std::string_view printed, std::span<Analysed> functions) {
  for (auto& [function, lines] : sectionsOf(printed, "UniformityInfo for function '", functions)) {
    Body& body = function->body;
    std::vector<bool> verdicts;
    std::set<std::string_view> arguments;
    bool inBlocks = false;
    for (const std::string_view line : lines) {
      inBlocks = inBlocks || line.starts_with("BLOCK ");
      if (line == "ALL VALUES UNIFORM")
        verdicts.assign(body.instructions.size(), false);
      else if (inBlocks &&
               (line.starts_with(divergent) || text::indentationOf(line) == divergent.size() + 2))
        verdicts.push_back(line.starts_with(divergent));
      else if (line.starts_with(divergent))
        arguments.insert(text::tokenise(line).back().in(line));
    }
    if (verdicts.size() != body.instructions.size())
      continue;
    function->version.analysed = true;
    for (Argument& argument : body.arguments)
      argument.uniformity = verdict(arguments.contains(argument.name));
    for (std::size_t i = 0; i < verdicts.size(); ++i)
      body.instructions[i].uniformity = verdict(verdicts[i]);
  }
}

void readCosts(std::string_view printed, std::optional<CostKind> only,
               std::span<Analysed> functions) {
  constexpr PerCostKind<std::string_view> labels{{"RThru:", "Lat:", "CodeSize:", "SizeLat:"}};
  for (auto& [function, lines] :
       sectionsOf(printed, "Printing analysis 'Cost Model Analysis' for function '", functions)) {
    std::erase_if(lines, [](std::string_view line) { return !line.starts_with("Cost Model: "); });
    for (std::size_t i = 0; lines.size() == function->body.instructions.size() && i < lines.size();
         ++i) {
      const std::string_view report = lines[i].substr(0, lines[i].find(" for"));
      for (const CostKind kind : costKinds) {
        const std::size_t own = report.find(' ' + std::string(labels[kind]));
        if (only.value_or(kind) == kind)
          function->body.instructions[i].costs[kind] = costAt(report.substr(
              own != nowhere ? own + 1 + labels[kind].size() : report.rfind(' ') + 1));
      }
    }
  }
}

void readMachineUniformity(std::string_view printed, std::span<Analysed> functions) {
  for (auto& [function, lines] :
       sectionsOf(printed, "MachineUniformityInfo for function: ", functions)) {
    std::set<std::string_view> registers;
    std::set<std::string> blocks;
    std::string block;
    bool inTerminators = false;
    for (const std::string_view line : lines) {
      if (line.starts_with("BLOCK bb."))
        block = line.substr(6, line.find('.', 9) - 6);
      inTerminators =
          line.ends_with("TERMINATORS") || (inTerminators && !line.starts_with("END BLOCK"));
      if (inTerminators && line.starts_with(divergent))
        blocks.insert(block);
      for (std::size_t at = 0; !inTerminators && (at = line.find(divergent, at)) != nowhere;) {
        at += divergent.size();
        registers.insert(line.substr(at, line.find(':', at) - at));
      }
    }
    Body& body = function->body;
    const Lines own = text::splitLines(body.text);
    for (const Block& each : body.blocks)
      for (std::uint32_t i = each.firstInstruction;
           i < each.firstInstruction + each.instructionCount; ++i) {
        const std::string_view line = own.at(body.instructions[i].line);
        const std::string_view results =
            line.substr(0, line.find(" = ") == nowhere ? 0 : line.find(" = "));
        Uniformity& uniformity = body.instructions[i].uniformity;
        for (std::size_t at = 0; (at = results.find('%', at)) != nowhere; ++at)
          uniformity = std::max(uniformity, verdict(registers.contains(results.substr(
                                                at, results.find_first_of(":.,(", at) - at))));
        if (line.find("%bb.") != nowhere && line.find("PHI ") == nowhere)
          uniformity = verdict(blocks.contains(each.name));
      }
  }
}

void conclude(Analysed& function) {
  Body& body = function.body;
  if (!function.version.analysed)
    return;
  inferSources(body, text::splitLines(body.text));
  const explain::ControlFlow flow(body);
  for (const explain::DivergentBranch& branch : flow.branches())
    for (const BlockIndex block : branch.region)
      body.blocks[block].underDivergentControl = true;

  Totals& totals = function.version.totals = {.instructions = std::ssize(body.instructions)};
  totals.divergentArguments =
      std::ranges::count(body.arguments, Uniformity::Divergent, &Argument::uniformity);
  for (const Block& block : body.blocks)
    for (std::uint32_t i = block.firstInstruction; i <= explain::terminatorOf(block); ++i) {
      const Instruction& facts = body.instructions[i];
      for (const CostKind kind : costKinds)
        totals.costs[kind] += facts.costs[kind].value;
      if (facts.uniformity == Uniformity::Divergent && i < explain::terminatorOf(block))
        ++totals.divergentValues;
      else if (facts.uniformity == Uniformity::Divergent && block.successors.size() > 1)
        ++totals.divergentBranches;
      if (const auto call = std::ranges::find(function.version.calls, facts.callee, &Call::callee);
          call != function.version.calls.end() && block.underDivergentControl &&
          (facts.callee.valid() || call->firstSite == i))
        call->underDivergentControl = true;
    }
}

} // namespace lanescope::dump

#include "core/dump/Facts.h"

#include "core/flow/Divergence.h"
#include "core/flow/Sums.h"
#include "core/text/Lines.h"
#include "core/text/Seeds.h"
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
using text::nowhere;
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
    std::vector<bool> divergences;
    std::set<std::string_view> arguments;
    bool inBlocks = false;
    for (const std::string_view line : lines) {
      inBlocks = inBlocks || line.starts_with("BLOCK ");
      if (line == "ALL VALUES UNIFORM")
        divergences.assign(body.instructions.size(), false);
      else if (inBlocks &&
               (line.starts_with(divergent) || text::indentationOf(line) == divergent.size() + 2))
        divergences.push_back(line.starts_with(divergent));
      else if (line.starts_with(divergent))
        arguments.insert(text::tokenise(line).back().in(line));
    }
    if (divergences.size() != body.instructions.size())
      continue;
    function->version.analysed = true;
    for (Argument& argument : body.arguments)
      argument.uniformity = uniformityOf(arguments.contains(argument.name));
    for (std::size_t i = 0; i < divergences.size(); ++i)
      body.instructions[i].uniformity = uniformityOf(divergences[i]);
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
          uniformity = std::max(uniformity, uniformityOf(registers.contains(results.substr(
                                                at, results.find_first_of(":.,(", at) - at))));
        if (line.find("%bb.") != nowhere && line.find("PHI ") == nowhere)
          uniformity = uniformityOf(blocks.contains(each.name));
      }
  }
}

void conclude(Analysed& function) {
  Body& body = function.body;
  if (!function.version.analysed)
    return;
  inferSources(body, text::splitLines(body.text));
  flow::markDivergence(body, text::knownSeeds(body, function.version.role));
  function.version.totals = flow::totalsOf(body);
  std::vector<std::uint32_t> sites;
  for (std::uint32_t i = 0; i < body.instructions.size(); ++i)
    if (body.instructions[i].callee.valid())
      sites.push_back(i);
  for (const Trait& trait : function.version.traits)
    if (trait.kind == Trait::Kind::IndirectCall || trait.kind == Trait::Kind::OpaqueCall)
      sites.push_back(trait.instruction);
  std::ranges::sort(sites);
  function.version.calls = flow::callsOf(body, sites);
}

} // namespace lanescope::dump

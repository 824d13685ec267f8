#include "core/explain/SourceMap.h"

#include "core/explain/Naming.h"
#include "core/explain/UsersCode.h"
#include "core/text/Lines.h"
#include "core/text/Seeds.h"

#include <algorithm>

namespace lanescope::explain {

using namespace trace;

SourceMap::SourceMap(const Trace& trace) : trace_(trace) {
  const StepIndex input(0);
  const std::vector<SourceLines>& all = trace.origin().sourceLines;
  if (all.empty() || trace.stepCount() == 0)
    return;
  for (int number = 1; const std::string_view line : text::splitLines(trace.origin().inputText)) {
    const std::string_view code = line.substr(0, std::min(line.find("//"), line.find("/*")));
    if (code.find('}') != std::string_view::npos &&
        code.find_first_not_of("}; \t\r") == std::string_view::npos)
      closers_.insert(number);
    ++number;
  }
  for (const SymbolId function : trace.symbolsAt(input, SymbolKind::Function)) {
    const auto own =
        std::ranges::find(all, trace.versionAt(function, input)->name, &SourceLines::function);
    const std::vector<InstructionId> ids = trace.identities(*trace.stateAt(function, input));
    if (own == all.end() || own->lines.size() != ids.size())
      continue;
    const Body body = trace.body(*trace.versionAt(function, input));
    findVariables(own->function, body, ids, own->lines);
    // A variable's lifetime is marked on its line, but is none of that line's work.
    for (std::size_t i = 0; i < ids.size(); ++i)
      if (const Version* callee = trace.versionAt(body.instructions.at(i).callee, input);
          !callee || !callee->name.starts_with("llvm.lifetime."))
        linesWithCode_.insert(lines_[ids[i]] = static_cast<int>(own->lines[i]));
  }
}

// clang names each alloca after its variable, and an argument's after the argument.
void SourceMap::findVariables(const std::string& function, const Body& body,
                              std::span<const InstructionId> ids,
                              std::span<const std::uint32_t> lines) {
  const std::vector<std::string_view> text = text::splitLines(body.text);
  const std::size_t arguments = body.arguments.size();
  std::vector<std::string> places(arguments + ids.size()); // The variable that each points into.
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string_view line = text.at(body.instructions.at(i).line);
    const std::vector<ValueIndex>& operands = body.instructions[i].operands;
    const std::string_view opcode = text::Operation(line).opcode;
    std::string& place = places[arguments + i];
    if (opcode == "alloca")
      place = variables_[ids[i]] = variableIn(resultNameIn(text::trim(line), body.language));
    if (operands.empty())
      continue;
    const std::string& first = places.at(operands.front());
    if (opcode == "getelementptr" || opcode == "addrspacecast")
      place = first;
    else if (opcode == "load" && !first.empty())
      variables_[ids[i]] = first;
    else if (const std::string& target = places.at(operands.back());
             opcode == "store" && operands.size() == 2 && operands[0] >= arguments &&
             !target.empty())
      variables_[ids[operands[0] - arguments]] = target;
    if (const std::string& used = places.at(operands.back()); !used.empty())
      if (int& declared = declarations_[{function, used}]; declared == 0)
        declared = static_cast<int>(lines[i]);
  }
}

int SourceMap::lineOf(InstructionId instruction, const Instruction& facts) const {
  return trace_.origin().gpuSource ? lineOf(instruction) : static_cast<int>(facts.sourceLine);
}

std::string SourceMap::variableOf(InstructionId instruction) const {
  const auto found = variables_.find(ancestorAt(trace_, instruction, StepIndex(0)));
  return found == variables_.end() ? "" : found->second;
}

namespace {

void add(SourceMap::LineFacts& sum, const SourceMap::LineFacts& part) {
  sum.instructions += part.instructions;
  sum.uniformity = std::max(sum.uniformity, part.uniformity);
  sum.lanesMayDiffer = sum.lanesMayDiffer || part.lanesMayDiffer;
  sum.throughput += part.throughput;
  if (part.live)
    sum.live = mostOf(sum.live.value_or(Registers()), *part.live);
  sum.spills += part.spills;
}

/// `threadIdx.x` and its like, for a call of the intrinsic behind it.
std::string builtInReadBy(const std::string& instruction) {
  for (const auto& [intrinsic, name] :
       {std::pair<std::string_view, const char*>(".sreg.tid.", "threadIdx."),
        {".workitem.id.", "threadIdx."},
        {".sreg.ctaid.", "blockIdx."},
        {".workgroup.id.", "blockIdx."},
        {".sreg.ntid.", "blockDim."},
        {".sreg.nctaid.", "gridDim."}})
    if (const std::size_t at = instruction.find(intrinsic); at != std::string::npos)
      return name + instruction.substr(at + intrinsic.size(), 1);
  return "";
}

/// Of a value's name or a whole instruction.
std::string kindOf(const std::string& text) {
  for (const auto& [sign, kind] : {std::pair(" = load ", "the load"),
                                   {" = atomicrmw ", "the atomic"},
                                   {" = cmpxchg ", "the atomic"},
                                   {" = call ", "the call"},
                                   {" = icmp ", "the test"},
                                   {" = fcmp ", "the test"},
                                   {" = add ", "the sum"},
                                   {" = mul ", "the product"},
                                   {" = getelementptr ", "the address"}})
    if (text.find(sign) != std::string::npos)
      return kind;
  return text.starts_with('%')                                    ? "the value"
         : text.starts_with("br ") || text.starts_with("switch ") ? "the branch"
         : text.starts_with("store ")                             ? "the store"
                                                                  : "the call";
}

} // namespace

std::string SourceMap::spell(const std::string& text, InstructionId instruction) const {
  if (!trace_.origin().gpuSource)
    return text;
  if (!instruction.valid())
    return text.size() > 1 && std::isdigit(static_cast<unsigned char>(text[1])) ? text
                                                                                : variableIn(text);
  const std::string variable = variableOf(instruction);
  const int line = lineOf(instruction);
  if (line == 0)
    return variable.empty() || '%' + variable == text ? (variable.empty() ? text : variable)
                                                      : variable + " (" + text + ')';
  const std::string builtIn = builtInReadBy(text);
  return (!builtIn.empty()    ? builtIn
          : !variable.empty() ? variable
                              : kindOf(text)) +
         " on line " + std::to_string(line) + " (" + text.substr(0, text.find(" = ")) + ')';
}

int SourceMap::declarationOf(const std::string& function, const std::string& variable) const {
  const auto found = declarations_.find({function, variable});
  return found == declarations_.end() ? 0 : found->second;
}

int SourceMap::lineOf(InstructionId instruction) const {
  const auto found = lines_.find(ancestorAt(trace_, instruction, StepIndex(0)));
  return found == lines_.end() ? 0 : found->second;
}

std::vector<InstructionId> SourceMap::instructionsOf(int line, Snapshot at) const {
  const Change* state = trace_.stateAt(at.function, at.step);
  std::vector<InstructionId> ids =
      state && line > 0 ? trace_.identities(*state) : std::vector<InstructionId>();
  std::erase_if(ids, [&](InstructionId id) { return lineOf(id) != line; });
  return ids;
}

const std::map<int, SourceMap::LineFacts>& SourceMap::factsOf(Snapshot at, bool backEnd) const {
  const Change& state = *trace_.stateAt(at.function, at.step);
  const Version& version = trace_.version(state.version);
  const Tallied::Source source(state.version, state.identities, version.analysed);
  Tallied& known = tallied_[{at.function, backEnd}];
  if (known.source == source)
    return known.lines;
  const Body body = trace_.body(version);
  const std::vector<InstructionId> ids = trace_.identities(state);
  known = {source};
  for (std::size_t i = 0; i < body.instructions.size(); ++i) {
    const Instruction& each = body.instructions[i];
    add(known.lines[lineOf(ids.at(i))],
        {.instructions = 1,
         .uniformity = each.uniformity,
         .lanesMayDiffer = each.uniformity == Uniformity::Divergent && !each.onlyCaution,
         .throughput = each.costs[CostKind::Throughput].value,
         .live = each.live,
         .spills = each.spill == Spill::None ? 0 : 1});
  }
  return known.lines;
}

std::map<int, SourceMap::LineFacts> SourceMap::factsAt(StepIndex step) const {
  std::map<int, LineFacts> facts;
  if (lines_.empty())
    return facts;
  for (const int line : linesWithCode_)
    facts[line];
  const auto addAll = [&](StepIndex at, const auto& partOf) {
    const std::set<SymbolId> folded = foldedAt(trace_, at);
    for (const SymbolId function : trace_.symbolsAt(at, SymbolKind::Function))
      if (!folded.contains(function))
        for (const auto& [line, own] : factsOf({at, function}, trace_.step(at).backEnd))
          add(facts[line], partOf(own));
  };
  StepIndex optimised = step;
  while (trace_.step(optimised).backEnd)
    optimised = stepBefore(optimised);
  addAll(optimised, [&](const LineFacts& own) {
    return LineFacts{optimised == step ? own.instructions : 0, own.uniformity, own.lanesMayDiffer,
                     own.throughput};
  });
  if (optimised != step)
    addAll(step, [](const LineFacts& own) {
      return LineFacts{.instructions = own.instructions, .live = own.live, .spills = own.spills};
    });
  for (auto& [line, ofLine] : facts)
    if (onlyCloses(line))
      ofLine.throughput = 0;
  facts.erase(0);
  return facts;
}

Link SourceMap::removalOf(int line, StepIndex step) const {
  const std::set<StepIndex>& changed = trace_.changedSteps();
  for (auto each = changed.upper_bound(step); each != changed.begin();) {
    const StepIndex at = *--each;
    for (const Change& change : trace_.changesAt(at))
      if (const auto had = instructionsOf(line, {stepBefore(at), change.symbol}); !had.empty())
        return {at, change.symbol, {had.back()}};
  }
  return {};
}

std::string variableIn(std::string_view name) {
  name.remove_prefix(name.starts_with('%') ? 1 : 0);
  return std::string(name.substr(0, name.find('.')));
}

} // namespace lanescope::explain

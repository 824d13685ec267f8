#include "core/explain/Usage.h"

#include "core/explain/Naming.h"
#include "core/flow/Cycles.h"
#include "core/text/Counts.h"
#include "core/text/Lines.h"
#include "core/text/Names.h"
#include "core/text/Seeds.h"
#include "core/text/Tokens.h"

namespace lanescope::explain {
namespace {

using namespace trace;
using Kind = Share::Kind;

/// Those of one kind, name and line become one.
std::vector<Share> summed(const std::vector<Share>& causes) {
  std::map<std::tuple<Kind, std::string, int>, Share> groups;
  for (const Share& each : causes)
    if (const auto [group, fresh] = groups.try_emplace({each.kind, each.name, each.line}, each);
        !fresh) {
      group->second.amount += each.amount;
      group->second.parts += each.parts;
      group->second.loopDepth = std::max(group->second.loopDepth, each.loopDepth);
    }
  std::vector<Share> sorted;
  sorted.reserve(groups.size());
  for (auto& [key, group] : groups)
    sorted.push_back(std::move(group));
  std::ranges::sort(sorted, {}, [](const Share& each) {
    return std::tuple(-each.amount, each.line, std::string_view(each.name), each.kind);
  });
  return sorted;
}

/// `_ZZ7reversePfE4held` and OpenCL's `reverse.held` give `held`.
std::string plainNameOf(std::string_view symbol) {
  if (!symbol.starts_with("_Z"))
    return std::string(symbol.substr(symbol.rfind('.') + 1));
  // The last part that is a length and so many letters, before any discriminator.
  if (const std::size_t mark = symbol.rfind('_'); mark + 2 == symbol.size() && mark > 0)
    symbol.remove_suffix(2);
  for (std::size_t length = 1; length < symbol.size(); ++length)
    if (symbol.substr(0, symbol.size() - length).ends_with('E' + std::to_string(length)) ||
        symbol.substr(0, symbol.size() - length) == "_ZL" + std::to_string(length))
      return std::string(symbol.substr(symbol.size() - length));
  return std::string(symbol);
}

bool hasWord(std::string_view line, std::string_view word) {
  const auto inName = [&](std::size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) || line[at] == '_');
  };
  for (std::size_t at = 0; (at = line.find(word, at)) != std::string_view::npos; ++at)
    if (!inName(at - 1) && !inName(at + word.size()))
      return true;
  return false;
}

} // namespace

std::string_view nameOf(Kind kind) {
  constexpr std::array names{"spill", "alloca", "call", "shared", "live"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string onLine(int line) {
  return line > 0 ? ", on line " + std::to_string(line) : "";
}

std::uint32_t peakIn(const Body& body, bool scalar) {
  const auto peak = std::ranges::max_element(body.instructions, {}, [&](const Instruction& each) {
    return each.live ? (scalar ? each.live->sgprs : each.live->vgprs) : 0;
  });
  return static_cast<std::uint32_t>(peak - body.instructions.begin());
}

Usage::Usage(const Trace& trace, SymbolId function)
    : trace_(trace), source_(trace), assembly_(lastIn(trace, function, Language::Asm)),
      demand_(beforeAllocation(trace, function)), selected_(beforeSelection(trace, function)) {
  if (demand_.valid() && !trace.versionAt(demand_.function, demand_.step)->peak)
    demand_ = {};
  if (!selected_.valid())
    return;
  const Version& version = *trace.versionAt(selected_.function, selected_.step);
  const Body body = trace.body(version);
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const std::vector<InstructionId> ids =
      trace.identities(*trace.stateAt(selected_.function, selected_.step));
  for (std::size_t i = 0; i < body.instructions.size(); ++i) {
    Known known{resultNameIn(text::trim(lines.at(body.instructions[i].line)), body.language),
                source_.lineOf(ids.at(i), body.instructions[i])};
    // A phi has no line and no ancestor, but its name tells whose it is.
    std::string variable = source_.variableOf(ids[i]);
    if (const int declared = source_.declarationOf(version.name, variableIn(known.name));
        declared > 0 && (variable.empty() || known.line == 0)) {
      variable = variableIn(known.name);
      known.line = known.line > 0 ? known.line : declared;
    }
    const std::string_view opcode = text::Operation(lines.at(body.instructions[i].line)).opcode;
    if (variable.empty() && opcode == "getelementptr")
      variable = "addresses";
    if (trace.origin().gpuSource)
      known.name = std::move(variable);
    else if (known.name.find_first_not_of("%0123456789") == std::string::npos)
      known.name = "results of " + std::string(opcode);
    else if (!variableIn(known.name).empty())
      known.name = '%' + variableIn(known.name);
    inIr_[ids[i]] = std::move(known);
  }
}

Share Usage::describe(Snapshot at, InstructionId instruction) const {
  Share cause{.link = {at.step, at.function, {instruction}}};
  if (const auto found = inIr_.find(ancestorAt(trace_, instruction, selected_.step));
      found != inIr_.end())
    std::tie(cause.name, cause.line) = std::tie(found->second.name, found->second.line);
  else
    cause.line = source_.lineOf(instruction);
  return cause;
}

std::vector<Share> Usage::liveAtPeak(Snapshot at, bool scalar) const {
  if (!at.valid())
    return {};
  const Body body = trace_.body(*trace_.versionAt(at.function, at.step));
  const Relatives here(trace_, body.language == Language::Asm ? stepBefore(at.step) : at.step, at);
  const std::vector<InstructionId> ids = trace_.identities(*trace_.stateAt(at.function, at.step));
  std::vector<Share> causes;
  for (const LiveValue& value : scalar ? body.atSgprPeak : body.atVgprPeak) {
    Share& cause = causes.emplace_back(describe(at, value.definition));
    cause.amount = value.width;
    if (cause.name.empty() && !trace_.origin().gpuSource)
      cause.name = value.name;
    const std::vector<std::uint32_t> shown = here.of(value.definition);
    cause.link.value =
        shown.empty() || !value.definition.valid() ? ValueRef() : ValueRef{ids.at(shown.back())};
  }
  return summed(causes);
}

std::vector<Share> Usage::scratch() const {
  const Version& version = *trace_.versionAt(assembly_.function, assembly_.step);
  const Body body = trace_.body(version);
  const std::vector<InstructionId> ids =
      trace_.identities(*trace_.stateAt(assembly_.function, assembly_.step));
  const std::vector<std::uint32_t> depths = flow::loopDepthsOf(body);
  // By the value that is spilt, the spill or reload that lies deepest.
  std::unordered_map<InstructionId, std::uint32_t> deepest;
  for (std::uint32_t i = 0; i < body.instructions.size(); ++i)
    if (body.instructions[i].spill != Spill::None)
      if (std::uint32_t& known =
              deepest.try_emplace(ancestorAt(trace_, ids.at(i), selected_.step), i).first->second;
          depths.at(i) > depths.at(known))
        known = i;

  std::vector<Share> causes;
  for (const Allocation& each : body.allocations) {
    if (each.kind == Allocation::Kind::Shared)
      continue;
    Share& cause = causes.emplace_back(describe(selected_, each.instruction));
    cause.amount = static_cast<std::int64_t>(each.bytes);
    cause.kind = each.kind == Allocation::Kind::Spill ? Kind::Spill : Kind::Alloca;
    if (cause.kind == Kind::Alloca) {
      cause.name = trace_.origin().gpuSource ? variableIn(each.name)
                   : each.name.empty()       ? cause.name
                                             : each.name;
      cause.line = each.sourceLine > 0 ? static_cast<int>(each.sourceLine) : cause.line;
    } else if (const auto found =
                   deepest.find(ancestorAt(trace_, each.instruction, selected_.step));
               found != deepest.end()) {
      cause.loopDepth = depths[found->second];
      cause.link = {assembly_.step, assembly_.function, {ids[found->second]}};
    }
  }
  const text::Names names(trace_, assembly_.step);
  for (const Call& call : version.calls) {
    const Version* callee = trace_.versionAt(call.callee, assembly_.step);
    if (ids.empty() || (call.callee.valid() && !callee))
      continue;
    const std::size_t site = std::min<std::size_t>(call.firstSite, ids.size() - 1);
    const bool placed = body.instructions.at(site).callee == call.callee && call.callee.valid();
    causes.push_back(
        {Kind::Call,
         !callee                     ? ""
         : callee->demangled.empty() ? names.of(call.callee)
                                     : callee->demangled,
         placed ? source_.lineOf(ids[site], body.instructions[site]) : 0,
         callee ? target::amountOf(*callee, target::Resource::Scratch).value_or(0) : 0,
         1,
         0,
         {assembly_.step, assembly_.function, placed ? ValueRef{ids[site]} : ValueRef()}});
  }
  return summed(causes);
}

int Usage::declarationOfShared(const std::string& name, int firstUse) const {
  int found = 0;
  for (int number = 1; const std::string_view line : text::splitLines(trace_.origin().inputText)) {
    if (trace_.origin().gpuSource && (found == 0 || number <= firstUse) && hasWord(line, name) &&
        (hasWord(line, "__shared__") || hasWord(line, "__local") || hasWord(line, "local")))
      found = number;
    ++number;
  }
  return found > 0 ? found : firstUse;
}

std::vector<Share> Usage::shared() const {
  std::vector<Share> causes;
  const Snapshot optimised = lastIn(trace_, assembly_.function, Language::Llvm);
  for (const Allocation& each :
       trace_.body(*trace_.versionAt(assembly_.function, assembly_.step)).allocations)
    if (each.kind == Allocation::Kind::Shared) {
      const bool ofSource = trace_.origin().gpuSource || each.name.starts_with("_Z");
      const std::string name = ofSource ? plainNameOf(each.name) : each.name;
      const bool here = positionOf(trace_, optimised, each.instruction).has_value();
      causes.push_back(
          {Kind::Shared, name,
           each.sourceLine > 0 ? static_cast<int>(each.sourceLine)
                               : declarationOfShared(name, source_.lineOf(each.instruction)),
           static_cast<std::int64_t>(each.bytes), 1, 0,
           here ? Link{optimised.step, optimised.function, {each.instruction}} : Link()});
    }
  return summed(causes);
}

std::optional<Share> Usage::obstacleTo(const Share& alloca) const {
  const auto start = positionOf(trace_, selected_, alloca.link.value.instruction);
  if (!start)
    return std::nullopt;
  const Body body = trace_.body(*trace_.versionAt(selected_.function, selected_.step));
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const std::vector<InstructionId> ids =
      trace_.identities(*trace_.stateAt(selected_.function, selected_.step));
  const auto arguments = static_cast<ValueIndex>(body.arguments.size());
  const std::vector<std::uint32_t> depths = flow::loopDepthsOf(body);

  std::set<ValueIndex> into{arguments + *start};
  std::optional<std::pair<std::uint32_t, Share>> found;
  for (std::uint32_t i = 0; i < body.instructions.size(); ++i) {
    const Instruction& each = body.instructions[i];
    if (std::ranges::none_of(each.operands, [&](ValueIndex used) { return into.contains(used); }))
      continue;
    const text::Operation operation(lines.at(each.line));
    const bool indexes = operation.opcode == "getelementptr";
    if (indexes || operation.opcode == "addrspacecast")
      into.insert(arguments + i);
    const bool escapes = operation.opcode == "call" && !operation.callee.starts_with("llvm.");
    Share cause = describe(selected_, ids.at(i));
    cause.name =
        escapes ? std::string(operation.callee.empty() ? "a function" : operation.callee) : "";
    // The loop that a memset became has the declaration's line, and is not the user's. An index
    // that differs between lanes is one that no unrolling makes constant.
    const std::uint32_t weight = depths.at(i) + (cause.line == alloca.line ? 0 : 16) +
                                 (each.uniformity == Uniformity::Divergent ? 8 : 0);
    if ((escapes || (indexes && each.operands.size() > 1)) && (!found || weight > found->first))
      found = {weight, std::move(cause)};
  }
  return found ? std::optional(found->second) : std::nullopt;
}

void tellShares(std::span<const Share> causes, Prose& prose) {
  constexpr std::size_t mostListed = 8;
  const auto amountOf = [](Kind kind, std::int64_t amount) {
    return text::counted(amount, kind == Kind::Live ? "register" : "byte");
  };
  for (const Share& each : causes.first(std::min(causes.size(), mostListed))) {
    constexpr std::array leads{"spills of ", "", "the call of ", "", ""};
    constexpr std::array nameless{"temporary values", "an array without a name",
                                  "a function through a pointer", "a variable", "temporary values"};
    const auto kind = static_cast<std::size_t>(each.kind);
    Paragraph& item = prose.add(Paragraph::Style::Item);
    if (each.amount > 0 || each.kind == Kind::Live)
      item << strong(amountOf(each.kind, each.amount)) << ": ";
    item << leads.at(kind)
         << Phrase{each.name.empty() ? nameless.at(kind) : each.name,
                   each.link.value.valid() ? std::optional(each.link) : std::nullopt}
         << onLine(each.line);
    if (each.amount == 0 && each.kind != Kind::Call)
      item << ", whose size is set at run time";
    if (each.loopDepth > 0)
      item << ", at loop depth " + std::to_string(each.loopDepth);
    prose.evidence.values.insert(each.link.value);
  }
  prose.evidence.values.erase(ValueRef());
  if (causes.size() <= mostListed)
    return;
  std::int64_t rest = 0;
  for (const Share& each : causes.subspan(mostListed))
    rest += each.amount;
  prose.add(Paragraph::Style::Item) << amountOf(causes.back().kind, rest) + ": " +
                                           std::to_string(causes.size() - mostListed) + " more";
}

} // namespace lanescope::explain

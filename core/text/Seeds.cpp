#include "core/text/Seeds.h"

#include "core/text/Attributes.h"
#include "core/text/Lines.h"

#include <charconv>
#include <unordered_map>
#include <utility>

namespace lanescope::text {
namespace {

using namespace trace;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != nowhere;
}

std::string_view takeWord(std::string_view& text) {
  const std::size_t end = text.find(' ', text.starts_with("%\"") ? text.find('"', 2) : 0);
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

/// Of an operand with its type, such as `ptr addrspace(3) %p`.
std::optional<unsigned> addressSpaceOf(std::string_view operand) {
  constexpr std::string_view numbered = "ptr addrspace(";
  unsigned space = target::flatAddressSpace;
  if (operand.starts_with(numbered) &&
      std::from_chars(operand.data() + numbered.size(), operand.data() + operand.size(), space)
              .ec != std::errc())
    return std::nullopt;
  return operand.starts_with("ptr ") ? std::optional(space) : std::nullopt;
}

bool excludesPrivate(std::optional<unsigned> space) {
  return space && space != target::flatAddressSpace && space != target::privateAddressSpace;
}

std::string_view secondOperand(std::string_view operands) {
  const auto parts = splitOutsideBrackets(operands, ',');
  return parts.size() < 2 ? std::string_view() : trim(parts[1]);
}

/// Follows flat pointers back to where they come from.
class Pointers {
public:
  Pointers(const Body& body, const std::vector<std::string_view>& lines, Role role)
      : body_(body), lines_(lines), role_(role) {}

  /// Whether the load may read memory of which each lane has its own.
  bool mayBePrivate(ValueIndex load) {
    std::vector<ValueIndex> doubtful;
    std::vector<ValueIndex> pending;
    const auto visit = [&](ValueIndex value) -> Node& {
      const auto [entry, fresh] = nodes_.try_emplace(value);
      if (fresh)
        pending.push_back(value);
      return entry->second;
    };
    for (visit(load); !pending.empty();) {
      const ValueIndex value = pending.back();
      pending.pop_back();
      const auto bases = basesOf(value, value == load);
      if (!bases)
        doubtful.push_back(value);
      for (const ValueIndex base : bases.value_or(std::vector<ValueIndex>())) {
        // What a load gives is no pointer that we know, wherever it was loaded from.
        if (isLoad(base) || visit(base).doubtful)
          doubtful.push_back(value);
        else
          nodes_[base].users.push_back(value);
      }
    }
    while (!doubtful.empty()) {
      Node& node = nodes_[doubtful.back()];
      doubtful.pop_back();
      if (!std::exchange(node.doubtful, true))
        doubtful.insert(doubtful.end(), node.users.begin(), node.users.end());
    }
    return nodes_[load].doubtful;
  }

private:
  struct Node {
    std::vector<ValueIndex> users;
    bool doubtful = false;
  };

  const Instruction& instructionOf(ValueIndex value) const {
    return body_.instructions.at(value - body_.arguments.size());
  }
  Operation operationOf(ValueIndex value) const {
    return Operation(lines_.at(instructionOf(value).line));
  }
  bool isLoad(ValueIndex value) const {
    return value >= body_.arguments.size() && operationOf(value).opcode == "load";
  }

  /// The host has no way to name a lane's memory. But a kernel that writes to a structure that it
  /// was given by value writes to a copy for each lane.
  bool isFromHost(ValueIndex argument) {
    if (role_ != Role::Kernel)
      return false;
    if (parameters_.empty())
      for (const std::string_view line : lines_)
        if (line.starts_with("define ") && has(line, "@")) {
          const std::string_view list =
              splitOutsideBrackets(line.substr(line.find('@')), ' ').at(0);
          parameters_ = splitOutsideBrackets(list.substr(list.find('(') + 1), ',');
          break;
        }
    if (parameters_.size() != body_.arguments.size())
      return false;
    const std::string_view parameter = parameters_[argument];
    return !has(parameter, " byval(") || has(parameter, " readonly ") ||
           has(parameter, "\"nvvm.grid_constant\"");
  }

  /// The values that the pointer is, or is an offset from. Unset where that is not known.
  std::optional<std::vector<ValueIndex>> basesOf(ValueIndex value, bool isTheLoad) {
    using Bases = std::vector<ValueIndex>;
    if (value < body_.arguments.size())
      return isFromHost(value) ? std::optional(Bases()) : std::nullopt;
    const Operation operation = operationOf(value);
    Bases bases = instructionOf(value).operands;
    if (operation.opcode == "addrspacecast")
      return excludesPrivate(addressSpaceOf(operation.rest)) ? std::optional(Bases())
                                                             : std::nullopt;
    if (has(operation.rest, "inttoptr") ||
        has(operation.rest, "addrspace(" + std::to_string(target::privateAddressSpace) + ')'))
      return std::nullopt;
    if (operation.opcode == "phi")
      return bases;
    if (operation.opcode == "select") {
      if (!bases.empty() && has(operation.rest.substr(0, operation.rest.find(',')), "%"))
        bases.erase(bases.begin());
      return bases;
    }
    const std::string_view pointer = secondOperand(operation.rest);
    if ((!isTheLoad && operation.opcode != "getelementptr") ||
        addressSpaceOf(pointer) != target::flatAddressSpace)
      return std::nullopt;
    bases.resize(pointer.starts_with("ptr %") ? std::min<std::size_t>(bases.size(), 1) : 0);
    return bases;
  }

  const Body& body_;
  const std::vector<std::string_view>& lines_;
  Role role_;
  std::vector<std::string_view> parameters_;
  std::unordered_map<ValueIndex, Node> nodes_;
};

/// Of a shuffle's `(mask, value, lane, width)`.
bool namesOneLane(std::string_view arguments) {
  const auto parts = splitOutsideBrackets(arguments.substr(1, arguments.find(')') - 1), ',');
  return parts.size() == 4 && !has(parts[2], "%") && trim(parts[3]) == "i32 31";
}

Seed seedOfCall(const Operation& call) {
  using enum target::CallResult;
  const target::CallResult result = call.result();
  const std::string_view arguments =
      call.callee.empty() ? "" : call.rest.substr(call.rest.find(call.callee) + call.callee.size());
  const bool wholeWarp = arguments.starts_with("(i32 -1,");
  if (result == OfTheBlock || (result == OfItsMask && wholeWarp) ||
      (result == OfItsLastMask && has(arguments, ", i32 -1)")) ||
      (result == OfOneLane && wholeWarp && namesOneLane(arguments)))
    return Seed::AlwaysUniform;
  // A library's function may read a lane's own memory through a pointer.
  const bool intrinsic = call.callee.starts_with("llvm.");
  const bool follows = result == OfTheLaunch || (intrinsic && !call.hasResult) ||
                       (result == OfItsOperands && (intrinsic || !has(arguments, "ptr ")));
  return follows ? Seed::None : Seed::SourceOfDivergence;
}

} // namespace

Operation::Operation(std::string_view line) : rest(trim(line)), hasResult(rest.starts_with('%')) {
  if (hasResult) {
    takeWord(rest);
    takeWord(rest);
  }
  opcode = takeWord(rest);
  if (opcode.ends_with("tail"))
    opcode = takeWord(rest);
  if (opcode != "call" && opcode != "invoke" && opcode != "callbr")
    return;
  // The callee is the first word outside brackets that is neither a keyword nor a type.
  for (const std::string_view word : splitOutsideBrackets(rest, ' ')) {
    isAssembly = word == "asm";
    if (word.starts_with('@'))
      callee = word.substr(1, word.find('(') - 1);
    if (isAssembly || word.starts_with('@') || (word.starts_with('%') && word.ends_with(')')))
      break;
  }
}

std::optional<unsigned> Operation::addressSpace() const {
  return addressSpaceOf(secondOperand(rest));
}

target::CallResult Operation::result() const {
  if (!isAssembly)
    return target::resultOfCall(callee);
  std::string_view code = rest.substr(rest.find('"') + 1);
  code = trim(code.substr(0, code.find('"')));
  constexpr std::string_view move = "mov.u32 $0, %";
  if (!code.starts_with(move) || code.find(';') + 1 != code.size())
    return target::CallResult::MayDiffer;
  return target::resultOfCall("llvm.nvvm.read.ptx.sreg." +
                              std::string(code.substr(move.size(), code.size() - move.size() - 1)));
}

std::vector<Seed> knownSeeds(const Body& body, Role role) {
  const auto isSource = [](const Instruction& each) {
    return each.seed == Seed::SourceOfDivergence;
  };
  if (body.language != Language::Llvm || std::ranges::none_of(body.instructions, isSource))
    return {};
  const std::vector<std::string_view> lines = splitLines(body.text);
  Pointers pointers(body, lines, role);
  // The sources of another toolchain are inferred, so the text is asked of all that can be one.
  const auto seedOf = [&](std::uint32_t position) {
    const Instruction& instruction = body.instructions[position];
    const Operation operation(lines.at(instruction.line));
    const std::string_view opcode = operation.opcode;
    if (opcode == "call")
      return seedOfCall(operation);
    if (opcode == "load")
      return !excludesPrivate(operation.addressSpace()) &&
                     pointers.mayBePrivate(static_cast<ValueIndex>(body.arguments.size()) +
                                           position)
                 ? Seed::SourceOfDivergence
                 : Seed::None;
    if (opcode == "atomicrmw" || opcode == "cmpxchg" ||
        (opcode == "addrspacecast" &&
         addressSpaceOf(operation.rest) == target::privateAddressSpace))
      return Seed::SourceOfDivergence;
    return opcode == "store" || opcode == "fence" ? Seed::None : instruction.seed;
  };

  std::uint32_t position = 0;
  while (position < body.instructions.size() &&
         (!isSource(body.instructions[position]) || seedOf(position) == Seed::SourceOfDivergence))
    ++position;
  if (position == body.instructions.size())
    return {};
  std::vector<Seed> seeds;
  std::ranges::transform(body.arguments, std::back_inserter(seeds), &Argument::seed);
  for (position = 0; position < body.instructions.size(); ++position)
    seeds.push_back(body.instructions[position].uniformity == Uniformity::Divergent
                        ? seedOf(position)
                        : body.instructions[position].seed);
  return seeds;
}

} // namespace lanescope::text

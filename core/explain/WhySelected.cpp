#include "core/explain/WhySelected.h"

#include "core/explain/Naming.h"
#include "core/explain/Usage.h"
#include "core/explain/WhyValue.h"
#include "core/flow/Cycles.h"
#include "core/target/Lanes.h"
#include "core/text/Assembly.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Seeds.h"
#include "core/text/Tokens.h"

namespace lanescope::explain {
namespace {

using namespace trace;
using Style = Paragraph::Style;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// A function at one step, line by line.
struct Code {
  Code(const Trace& trace, Snapshot where)
      : at(where), body(trace.body(*trace.versionAt(at.function, at.step))),
        lines(text::splitLines(body.text)),
        ids(trace.identities(*trace.stateAt(at.function, at.step))) {}

  std::string_view line(std::uint32_t position) const {
    return lines.at(body.instructions.at(position).line);
  }
  std::string mnemonic(std::uint32_t position) const {
    return text::mnemonicIn(line(position), body.language);
  }

  Snapshot at;
  Body body;
  std::vector<std::string_view> lines;
  std::vector<InstructionId> ids;
};

bool accessesMemory(std::string_view mnemonic) {
  return has(mnemonic, "_load") || has(mnemonic, "_store") || has(mnemonic, "_atomic");
}

bool writesVgpr(std::string_view line, Language language) {
  if (language == Language::Mir) {
    const std::string_view result = has(line, " = ") ? line.substr(0, line.find(" = ")) : "";
    return has(result, "vgpr") || has(result, ":vreg_") || has(result, ":av_");
  }
  const std::vector<text::Token> tokens = text::tokenise(line, language);
  return tokens.size() > 1 && tokens[1].kind == text::Token::Kind::VectorRegister &&
         !has(tokens[0].in(line), "_store") && !has(tokens[0].in(line), "_write");
}

class SelectionTeller {
public:
  SelectionTeller(const Trace& trace, const Code& machine, Snapshot selected, std::uint32_t source,
                  Prose& prose)
      : trace_(trace), machine_(machine), ir_(trace, selected), source_(source),
        operation_(ir_.line(source)), naming_(trace, machine.at.step, selected.step),
        prose_(prose) {}

  void tell(std::uint32_t position) {
    const std::string mnemonic = machine_.mnemonic(position);
    if (inWaterfall())
      tellWaterfall();
    else if (mnemonic.starts_with("flat_") && accessesMemory(mnemonic))
      tellFlat();
    else if (operation_.opcode == "load" && has(mnemonic, "_load") && !has(mnemonic, "scratch_"))
      tellLoad(mnemonic);
    else if (writesVgpr(machine_.line(position), machine_.body.language))
      tellVgpr(mnemonic);
  }

private:
  std::uint32_t arguments() const { return static_cast<std::uint32_t>(ir_.body.arguments.size()); }

  std::string nameOf(ValueIndex value) const {
    return value < arguments()
               ? ir_.body.arguments[value].name
               : resultNameIn(text::trim(ir_.line(value - arguments())), Language::Llvm);
  }

  ValueRef refOf(ValueIndex value) const {
    return value < arguments() ? ValueRef{.argument = nameOf(value)}
                               : ValueRef{ir_.ids.at(value - arguments())};
  }

  Phrase phraseOf(ValueIndex value) const {
    const std::string name = nameOf(value);
    return {name.empty() ? briefText(ir_.body, value - arguments()) : name,
            Link{ir_.at.step, ir_.at.function, refOf(value)}};
  }

  bool isDivergent(ValueIndex value) const {
    return (value < arguments() ? ir_.body.arguments[value].uniformity
                                : ir_.body.instructions.at(value - arguments()).uniformity) ==
           Uniformity::Divergent;
  }

  /// The operand that a part of the instruction's text ends in, unless that is a constant.
  std::optional<ValueIndex> operandIn(std::string_view part) const {
    for (const ValueIndex operand : ir_.body.instructions[source_].operands)
      if (part.ends_with(' ' + nameOf(operand)))
        return operand;
    return std::nullopt;
  }

  std::optional<ValueIndex> address() const {
    const auto parts = text::splitOutsideBrackets(operation_.rest, ',');
    const bool second = operation_.opcode == "load" || operation_.opcode == "store";
    if (parts.size() < 2)
      return std::nullopt;
    // An atomic's ordering follows its pointer.
    const std::string_view part = parts[second ? 1 : 0];
    return operandIn(part.substr(0, part.find(' ', part.find('%'))));
  }

  /// ", as %a uses %tid": from the value back to where its divergence starts.
  void tellSource(ValueIndex value, Paragraph& text) {
    const auto chain = chainOf(trace_, ir_.at.step, ir_.at.function, refOf(value));
    if (chain.size() > 1)
      text << ", which comes from "
           << Phrase{chain.back().value, Link{ir_.at.step, ir_.at.function, chain.back().ref}};
    text << ".";
  }

  bool inWaterfall() const {
    bool picks = false;
    bool repeats = false;
    for (const std::uint32_t each :
         relativesOf(trace_, ir_.ids[source_], ir_.at.step, machine_.at)) {
      const std::string mnemonic = machine_.mnemonic(each);
      picks = picks || mnemonic.starts_with("v_readfirstlane");
      repeats = repeats || mnemonic == "si_waterfall_loop" || mnemonic == "s_cbranch_execnz";
    }
    return picks && repeats;
  }

  /// Those that the hardware reads from SGPRs, each with what it is.
  std::vector<std::pair<ValueIndex, const char*>> scalarOperands() const {
    const std::vector<ValueIndex>& all = ir_.body.instructions[source_].operands;
    if (all.empty())
      return {};
    if (operation_.opcode == "extractelement" || operation_.opcode == "insertelement")
      return {{all.back(), "the index"}};
    if (operation_.callee.empty())
      return {{all.back(), "the callee"}};
    std::string_view list = operation_.rest.substr(operation_.rest.find(operation_.callee));
    list = list.substr(list.find('(') + 1);
    const auto parts = text::splitOutsideBrackets(list.substr(0, list.rfind(')')), ',');
    const std::string_view callee = operation_.callee;
    const std::size_t data = has(callee, "cmpswap")                            ? 2
                             : has(callee, ".store") || has(callee, ".atomic") ? 1
                                                                               : 0;
    std::vector<std::pair<ValueIndex, const char*>> scalar;
    const auto add = [&](std::size_t place, const char* role) {
      if (const auto operand = place < parts.size() ? operandIn(parts[place]) : std::nullopt)
        scalar.emplace_back(*operand, role);
    };
    if (has(callee, "buffer.")) {
      add(data, "the buffer's descriptor");
      if (!has(callee, ".s.buffer."))
        add(data + (has(callee, ".struct.") ? 3 : 2), "the scalar offset");
    }
    for (std::size_t place = data; has(callee, ".image.") && place < parts.size(); ++place)
      if (parts[place].starts_with("<8 x i32>") || parts[place].starts_with("<4 x i32>"))
        add(place, parts[place][1] == '8' ? "the image's descriptor" : "the sampler");
    return scalar;
  }

  void tellWaterfall() {
    prose_.add() << "It is part of a " << strong("waterfall loop")
                 << ", which takes one lane's value, runs "
                 << naming_.instruction(ir_.at.function, source_)
                 << " for all lanes that share it, and repeats until none is left.";
    bool told = false;
    for (const auto& [operand, role] : scalarOperands())
      if (isDivergent(operand)) {
        tellSource(operand, prose_.add() << "The hardware takes " << role << " from SGPRs, but "
                                         << phraseOf(operand) << " is divergent");
        told = true;
      }
    if (!told)
      prose_.add() << "An operand that the hardware takes from SGPRs lies in VGPRs, although it is "
                      "not divergent.";
  }

  /// Where a pointer comes from, past all that only adds to it.
  ValueIndex baseOf(ValueIndex value) const {
    for (std::size_t steps = 0; value >= arguments() && steps < ir_.ids.size(); ++steps) {
      const Instruction& facts = ir_.body.instructions.at(value - arguments());
      const text::Operation operation(ir_.line(value - arguments()));
      if (operation.opcode != "getelementptr" || facts.operands.empty())
        break;
      value = facts.operands.front();
    }
    return value;
  }

  void tellFlat() {
    Paragraph& text = prose_.add() << "It is a " << strong("flat access");
    if (has(operation_.rest, "addrspace(1)") || has(operation_.rest, "addrspace(4)")) {
      text << " to global memory, since this GPU has no global instructions.";
      return;
    }
    text << ", which finds out at run time which memory it is in, and is waited for as both. ";
    const std::optional<ValueIndex> pointer = address();
    if (!pointer) {
      text << "Its pointer is a generic one.";
      return;
    }
    const ValueIndex base = baseOf(*pointer);
    const std::string_view opcode =
        base < arguments() ? "" : text::Operation(ir_.line(base - arguments())).opcode;
    text << "No pass could tell where " << phraseOf(base) << " points, since it "
         << (opcode.empty()         ? "is an argument, and any caller may pass any memory."
             : opcode == "load"     ? "is loaded from memory."
             : opcode == "inttoptr" ? "is made from an integer."
             : opcode == "call"     ? "is what a call returns."
             : opcode == "phi" || opcode == "select"
                 ? "is one of several pointers, which are not all known to be in one memory."
                 : "is a generic pointer.");
  }

  void tellLoad(const std::string& mnemonic) {
    Paragraph& text = prose_.add();
    if (mnemonic.starts_with("s_")) {
      text << "It is a " << strong("scalar load")
           << ": its address is uniform, and nothing can have written there since the launch.";
      return;
    }
    const std::string_view rest = operation_.rest;
    const bool constant = has(rest, "addrspace(4)") || has(rest, "addrspace(6)") ||
                          has(rest, "!invariant.load") || has(rest, "!amdgpu.noclobber");
    text << "It is a " << strong("vector load") << ", and not an s_load, since ";
    if (const auto pointer = address(); pointer && isDivergent(*pointer))
      tellSource(*pointer, text << "its address " << phraseOf(*pointer) << " is divergent");
    else if (operation_.addressSpace() == target::privateAddressSpace)
      text << "each lane has scratch memory of its own.";
    else if (rest.starts_with("volatile ") || rest.starts_with("atomic "))
      text << "it is volatile or atomic, and the scalar cache does not see other waves' stores.";
    else if (!constant && trace_.versionAt(ir_.at.function, ir_.at.step)->role == Role::Plain)
      text << "this is no kernel, and a caller may have written there. The scalar cache does not "
              "see such a store.";
    else if (!constant)
      text << "the kernel may have written there before, which the scalar cache would not see. Its "
              "address is uniform, so `const __restrict__` on the pointer may be enough.";
    else if (has(rest, ", align 1,") || has(rest, ", align 2,"))
      text << "it is aligned to less than 4 bytes. Its address is uniform.";
    else
      text << "of something that the IR does not show: its address is uniform, and its memory is "
              "not written.";
  }

  void tellVgpr(const std::string& mnemonic) {
    const ValueIndex value = arguments() + source_;
    const std::vector<ValueIndex>& operands = ir_.body.instructions[source_].operands;
    const auto divergent =
        std::ranges::find_if(operands, [&](ValueIndex each) { return isDivergent(each); });
    Paragraph& text = prose_.add() << "Its result is in a " << strong("vector register");
    if (isDivergent(value) && !nameOf(value).empty())
      tellSource(value, text << " since " << phraseOf(value) << " is divergent");
    else if (mnemonic.starts_with("v_mov") || mnemonic == "copy")
      text << " since a vector instruction needs it there.";
    else if (divergent != operands.end())
      tellSource(*divergent,
                 text << " since it uses " << phraseOf(*divergent) << ", a divergent value");
    else if (accessesMemory(mnemonic) || mnemonic.starts_with("ds_"))
      text << " although it is uniform: this kind of memory is read only into VGPRs.";
    else if (has(mnemonic, "_f16") || has(mnemonic, "_f32") || has(mnemonic, "_f64"))
      text << " although " << phraseOf(value)
           << " is uniform: the scalar unit has no such floating-point instruction, or an operand "
              "is in a VGPR already.";
    else
      text << " although " << phraseOf(value)
           << " is uniform: an operand is in a VGPR already, or the scalar unit has no such "
              "instruction.";
  }

  const Trace& trace_;
  const Code& machine_;
  Code ir_;
  std::uint32_t source_;
  text::Operation operation_;
  Naming naming_;
  Prose& prose_;
};

void tellSpill(const Trace& trace, const Code& code, std::uint32_t position, Prose& prose) {
  const Share value = Usage(trace, code.at.function).describe(code.at, code.ids.at(position));
  const bool stores = code.body.instructions[position].spill == Spill::Store;
  const std::uint32_t depth = flow::loopDepthsOf(code.body).at(position);
  prose.add() << "It is a " << strong(stores ? "spill" : "reload")
              << (value.name.empty() ? "" : " of " + value.name) +
                     (value.line > 0 ? " from line " + std::to_string(value.line) : "") +
                     (depth > 0 ? ", at loop depth " + std::to_string(depth)
                                : ", outside any loop") +
                     ". The allocator had no register to keep the value in, or the register is a "
                     "caller's.";
}

void tellOf(const Trace& trace, const Code& code, std::uint32_t position, Prose& prose) {
  if (code.body.instructions.at(position).spill != Spill::None)
    return tellSpill(trace, code, position, prose);
  const Snapshot selected = beforeSelection(trace, code.at.function);
  if (const auto source =
          positionOf(trace, selected, ancestorAt(trace, code.ids.at(position), selected.step));
      source && trace.versionAt(selected.function, selected.step)->target.capacity.known())
    SelectionTeller(trace, code, selected, *source, prose).tell(position);
}

} // namespace

void tellSelection(const Trace& trace, Snapshot at, std::uint32_t position, Prose& prose) {
  tellOf(trace, Code(trace, at), position, prose);
}

void tellSelectionOfIr(const Trace& trace, Snapshot at, InstructionId instruction, Prose& prose) {
  const Snapshot assembly = lastIn(trace, at.function, Language::Asm);
  const std::vector<std::uint32_t> made = relativesOf(trace, instruction, at.step, assembly);
  if (made.empty())
    return;
  const Code code(trace, assembly);
  const std::uint32_t chief = std::ranges::max(made, {}, [&](std::uint32_t each) {
    return std::tuple(code.body.instructions.at(each).spill == Spill::None,
                      accessesMemory(code.mnemonic(each)),
                      writesVgpr(code.line(each), Language::Asm), each);
  });
  Prose reasons;
  tellOf(trace, code, chief, reasons);
  if (!reasons.paragraphs.empty())
    prose.add(Style::Heading) << "Why " + code.mnemonic(chief) + ", in the names of step " +
                                     std::to_string(beforeSelection(trace, at.function).step.value);
  std::ranges::move(reasons.paragraphs, std::back_inserter(prose.paragraphs));
}

} // namespace lanescope::explain

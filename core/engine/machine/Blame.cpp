#include "core/engine/machine/Blame.h"

#include "core/engine/machine/MachineText.h"

#include <llvm/IR/InstIterator.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// Where the message has the word, and not just the start of a longer one.
std::size_t mentionOf(StringRef word, StringRef message) {
  for (std::size_t at = 0; (at = message.find(word, at)) != StringRef::npos; ++at)
    if (const StringRef rest = message.drop_front(at + word.size());
        rest.empty() || (!isAlnum(rest.front()) && rest.front() != '.'))
      return at;
  return StringRef::npos;
}

std::size_t mentionOf(const Instruction& inst, StringRef message) {
  if (const DILocation* place = inst.getDebugLoc())
    if (const std::size_t at =
            mentionOf(place->getFilename().str() + ':' + utostr(place->getLine()) + ':' +
                          utostr(place->getColumn()),
                      message);
        at != StringRef::npos)
      return at;
  const auto* call = dyn_cast<CallBase>(&inst);
  return call && call->getIntrinsicID() != Intrinsic::not_intrinsic
             ? mentionOf(Intrinsic::getBaseName(call->getIntrinsicID()), message)
             : StringRef::npos;
}

/// GlobalISel quotes the instruction that it could not deal with.
const DILocation* locationQuoted(const MachineFunction& function, StringRef message) {
  ModuleSlotTracker slots(function.getFunction().getParent(), false);
  slots.incorporateFunction(function.getFunction());
  const DILocation* found = nullptr;
  for (std::size_t longest = 0; const MachineBasicBlock& block : function)
    for (const MachineInstr& each : block)
      if (const StringRef text = textOf(each, slots, false);
          text.size() > longest && message.contains(text)) {
        longest = text.size();
        found = each.getDebugLoc();
      }
  return found;
}

const Instruction* culpritIn(const Function& function, StringRef message, CodeGenSteps& steps) {
  std::string clues = message.str();
  if (const MachineFunction* code = steps.machineCodeOf(function);
      code && message.contains("(in function: "))
    if (const DILocation* place = locationQuoted(*code, message))
      clues.insert(0, place->getFilename().str() + ':' + utostr(place->getLine()) + ':' +
                          utostr(place->getColumn()) + ' ');

  const trace::InstructionId stamped = stampIn(clues);
  const Instruction* first = nullptr;
  std::size_t earliest = StringRef::npos;
  for (const Instruction& inst : instructions(function)) {
    if (stamped.valid() && steps.moduleWatcher().idOf(inst) == stamped)
      return &inst;
    if (const std::size_t at = mentionOf(inst, clues); at < earliest) {
      earliest = at;
      first = &inst;
    }
  }
  return first;
}

} // namespace

trace::Diagnostic blame(StringRef message, const Instruction* instruction, CodeGenSteps& steps,
                        const trace::Writer& writer) {
  StringRef plain = message.rtrim();
  plain.consume_front("<unknown>:0:0: ");
  trace::Diagnostic error{.text = withoutStamps(plain),
                          .step = trace::stepBefore(writer.nextStep())};
  error.text += "\nllc was " + (steps.running() ? "running " + steps.running()->name : "starting");
  const Function* function = instruction ? instruction->getFunction() : steps.function();
  if (function)
    error.text += " on " + function->getName().str();
  if (!function)
    return error;
  error.function = steps.moduleWatcher().symbolOf(*function);
  if (!instruction)
    instruction = culpritIn(*function, message, steps);
  if (!instruction)
    return error;

  error.instruction = steps.moduleWatcher().idOf(*instruction);
  if (const FunctionWatcher* code = steps.watcherOf(error.function))
    error.step = code->lastInIr();
  std::string text;
  raw_string_ostream(text) << *instruction;
  error.text.insert(std::min(error.text.find('\n'), error.text.size()),
                    "\nat " + StringRef(text).split(", !").first.split('\n').first.trim().str());
  return error;
}

} // namespace lanescope::engine

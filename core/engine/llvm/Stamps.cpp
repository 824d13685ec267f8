#include "core/engine/llvm/Stamps.h"

#include "core/engine/llvm/Sources.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

constexpr StringLiteral stampFile = "<lanescope>";

bool hasLocations(const Function& function) {
  return function.getSubprogram() || any_of(instructions(function), [](const Instruction& inst) {
           return static_cast<bool>(inst.getDebugLoc());
         });
}

Stamps::Access accessOf(const Instruction& inst) {
  return inst.mayWriteToMemory()    ? Stamps::Access::Store
         : inst.mayReadFromMemory() ? Stamps::Access::Load
                                    : Stamps::Access::None;
}

} // namespace

Stamps::Stamps(const Module& module, trace::Writer& writer) : writer_(writer) {
  if (any_of(module, hasLocations))
    return;
  Module apart("", module.getContext());
  DIBuilder builder(apart);
  DIFile* file = builder.createFile(stampFile, "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            DICompileUnit::NoDebug);
  scope_ = builder.createFunction(file, "", "", file, 0, builder.createSubroutineType({}), 0,
                                  DINode::FlagZero, DISubprogram::SPFlagDefinition);
  builder.finalize();
  // The verifier then takes a compile unit that the module does not list.
  module.getContext().enableDebugTypeODRUniquing();
}

std::vector<trace::InstructionId> Stamps::lift(Function& function) const {
  std::vector<trace::InstructionId> sources;
  for (Instruction& inst : instructions(function)) {
    sources.push_back(at(inst.getDebugLoc(), inst.getParent(), accessOf(inst)));
    if (areOurs())
      inst.setDebugLoc({});
  }
  return sources;
}

void Stamps::put(Function& function, ArrayRef<trace::InstructionId> ids,
                 ArrayRef<trace::InstructionId> sources) {
  for (const auto& [position, inst] : enumerate(instructions(function))) {
    const trace::InstructionId id = ids[position];
    const auto [known, fresh] = byId_.try_emplace(id.value);
    if (fresh && !sources.empty() && sources[position].valid())
      writer_.add(trace::Derivation{writer_.nextStep(), id, sources[position]});
    if (areOurs()) {
      if (fresh)
        known->second = DILocation::getDistinct(function.getContext(), lineOf(id), 0, scope_);
      inst.setDebugLoc(known->second);
    } else if (const DILocation* own = inst.getDebugLoc()) {
      byLocation_[{own, inst.getParent(), accessOf(inst)}] = id;
      byLocation_[{own, nullptr, Access::None}] = id;
    }
  }
}

trace::InstructionId Stamps::at(const DILocation* location, const BasicBlock* block,
                                Access access) const {
  if (!location)
    return {};
  if (areOurs())
    return idAtLine(location->getLine());
  const trace::InstructionId near = byLocation_.lookup({location, block, access});
  return near.valid() ? near : byLocation_.lookup({location, nullptr, Access::None});
}

trace::InstructionId stampIn(StringRef message) {
  StringRef rest = message.split(stampFile).second;
  unsigned line = 0;
  return rest.consume_front(":") && !rest.consumeInteger(10, line) ? idAtLine(line)
                                                                   : trace::InstructionId();
}

std::string withoutStamps(StringRef message) {
  std::string plain;
  for (std::size_t at = 0; (at = message.find(stampFile)) != StringRef::npos;) {
    StringRef before = message.take_front(at);
    message = message.drop_front(at + stampFile.size()).ltrim(":0123456789 ");
    // A node of the selection graph ends in its location, and a diagnostic starts with it.
    before.consume_back(", ");
    plain += before;
  }
  return plain.append(message);
}

} // namespace lanescope::engine

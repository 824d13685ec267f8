#include "core/engine/llvm/Catalog.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>
#include <set>

namespace lanescope::engine {
namespace {

using namespace llvm;

// `opt -print-passes` leaves out a target's own passes. The only list that has them is a private
// member of the instrumentation, which an explicit instantiation is allowed to name.
using PassNameTable = DenseMap<StringRef, std::string>;
const PassNameTable& passNameTable(const PassInstrumentationCallbacks& callbacks);
template <PassNameTable PassInstrumentationCallbacks::* Member>
struct PassNameAccess {
  friend const PassNameTable& passNameTable(const PassInstrumentationCallbacks& callbacks) {
    return callbacks.*Member;
  }
};
template struct PassNameAccess<&PassInstrumentationCallbacks::ClassToPassName>;

std::set<std::string> candidateNames(PassBuilder& builder,
                                     PassInstrumentationCallbacks& callbacks) {
  std::set<std::string> names;
  callbacks.getPassNameForClassName(""); // Fills the table.
  for (const auto& entry : passNameTable(callbacks))
    names.insert(entry.second);

  // The table has one name for each class, so aliases come from the printed list.
  std::string listing;
  raw_string_ostream stream(listing);
  builder.printPassNames(stream);
  for (StringRef line : split(listing, '\n'))
    if (line.consume_front("  "))
      names.insert((line.starts_with("print<") ? line : line.split('<').first).str());
  for (const char* level : {"O0", "O1", "O2", "O3", "Os", "Oz"})
    for (const char* pipeline : {"default", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link"})
      names.insert(std::string(pipeline) + '<' + level + '>');
  return names;
}

bool takes(PassBuilder& builder, const std::string& name) {
  return any_of(std::array{"module", "cgscc", "function", "loop"}, [&](const char* nest) {
    ModulePassManager passes;
    return !errorToBool(builder.parsePassPipeline(passes, nest + ('(' + name + ')')));
  });
}

} // namespace

std::string nameOfPass(const std::string& passClass, const std::string& tripleName) {
  static std::map<std::string, std::map<std::string, std::string>> byTriple;
  const auto [entry, fresh] = byTriple.try_emplace(tripleName);
  if (fresh) {
    InitializeAllTargets();
    InitializeAllTargetMCs();
    const Triple triple(Triple::normalize(tripleName));
    std::string unknown;
    const Target* target = TargetRegistry::lookupTarget(triple, unknown);
    const std::unique_ptr<TargetMachine> machine(
        target ? target->createTargetMachine(triple, "", "", {}, {}) : nullptr);
    PassInstrumentationCallbacks callbacks;
    const PassBuilder builder(machine.get(), {}, std::nullopt, &callbacks);
    callbacks.getPassNameForClassName(""); // Fills the table.
    entry->second = {
        {"StructurizeCFGPass", "structurizecfg"}}; // The table has another class for it.
    for (const auto& [each, name] : passNameTable(callbacks))
      entry->second.emplace(each, name);
  }
  const auto found = entry->second.find(passClass);
  return found == entry->second.end() ? passClass : found->second;
}

int printCatalog(const std::string& tripleName) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  const Triple triple(Triple::normalize(tripleName));
  std::string unknown;
  std::unique_ptr<TargetMachine> machine;
  if (const Target* target = TargetRegistry::lookupTarget(triple, unknown))
    machine.reset(target->createTargetMachine(triple, "", "", {}, std::nullopt));

  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(machine.get(), {}, std::nullopt, &callbacks);
  for (const std::string& name : candidateNames(builder, callbacks))
    if (takes(builder, name))
      outs() << "pass " << name << '\n';
  if (machine)
    for (const SubtargetSubTypeKV& cpu :
         machine->getMCSubtargetInfo()->getAllProcessorDescriptions())
      outs() << "cpu " << cpu.Key << '\n';
  return 0;
}

} // namespace lanescope::engine

#include "core/engine/llvm/Catalog.h"

#include "core/engine/llvm/Expressions.h"
#include "core/engine/llvm/Subtarget.h"
#include "core/engine/llvm/internals/Members.h"

#include <llvm/Config/llvm-config.h>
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

std::set<std::string> candidateNames(PassBuilder& builder,
                                     PassInstrumentationCallbacks& callbacks) {
  std::set<std::string> names;
  for (const auto& entry : internals::passNamesOf(callbacks))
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

/// The name that a pipeline gives a pass of that class, or else the class.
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
    entry->second = {
        {"StructurizeCFGPass", "structurizecfg"}}; // The table has another class for it.
    for (const auto& [each, name] : internals::passNamesOf(callbacks))
      entry->second.emplace(each, name);
  }
  const auto found = entry->second.find(passClass);
  return found == entry->second.end() ? passClass : found->second;
}

} // namespace

dump::Compiler ownCompiler() {
  return {LLVM_VERSION_MAJOR, nameOfPass, describeCpu, evaluate};
}

protocol::Catalog catalogOf(const std::string& tripleName) {
  protocol::Catalog catalog;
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
      catalog.passes.push_back(name);
  if (machine)
    for (const SubtargetSubTypeKV& cpu :
         machine->getMCSubtargetInfo()->getAllProcessorDescriptions())
      catalog.cpus.emplace_back(cpu.Key);
  return catalog;
}

} // namespace lanescope::engine

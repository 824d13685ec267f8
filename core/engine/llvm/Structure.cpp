#include "core/engine/llvm/Structure.h"

#include "core/engine/llvm/Traits.h"
#include "core/flow/Sums.h"
#include "core/target/Function.h"
#include "core/trace/Draft.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

const char* linkageName(const GlobalValue& global) {
  switch (global.getLinkage()) {
  case GlobalValue::ExternalLinkage:
    return "external";
  case GlobalValue::AvailableExternallyLinkage:
    return "available_externally";
  case GlobalValue::LinkOnceAnyLinkage:
    return "linkonce";
  case GlobalValue::LinkOnceODRLinkage:
    return "linkonce_odr";
  case GlobalValue::WeakAnyLinkage:
    return "weak";
  case GlobalValue::WeakODRLinkage:
    return "weak_odr";
  case GlobalValue::AppendingLinkage:
    return "appending";
  case GlobalValue::InternalLinkage:
    return "internal";
  case GlobalValue::PrivateLinkage:
    return "private";
  case GlobalValue::ExternalWeakLinkage:
    return "extern_weak";
  case GlobalValue::CommonLinkage:
    return "common";
  }
  return "";
}

const char* conventionOf(const Function& function) {
  using namespace CallingConv;
  constexpr std::array<std::pair<ID, const char*>, 14> names{
      {{AMDGPU_KERNEL, "amdgpu_kernel"},
       {AMDGPU_VS, "amdgpu_vs"},
       {AMDGPU_GS, "amdgpu_gs"},
       {AMDGPU_PS, "amdgpu_ps"},
       {AMDGPU_CS, "amdgpu_cs"},
       {AMDGPU_HS, "amdgpu_hs"},
       {AMDGPU_LS, "amdgpu_ls"},
       {AMDGPU_ES, "amdgpu_es"},
       {AMDGPU_Gfx, "amdgpu_gfx"},
       {AMDGPU_Gfx_WholeWave, "amdgpu_gfx_whole_wave"},
       {AMDGPU_CS_Chain, "amdgpu_cs_chain"},
       {AMDGPU_CS_ChainPreserve, "amdgpu_cs_chain_preserve"},
       {PTX_Kernel, "ptx_kernel"},
       {SPIR_KERNEL, "spir_kernel"}}};
  const auto* found =
      std::ranges::find(names, function.getCallingConv(), &std::pair<ID, const char*>::first);
  return found == names.end() ? "" : found->second;
}

const Function* calleeOf(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

/// Returns how many of them have a number for a name.
unsigned describeArguments(const Function& function, trace::Body& body) {
  unsigned unnamed = 0;
  for (const Argument& argument : function.args()) {
    std::string name;
    raw_string_ostream stream(name);
    if (argument.hasName() && !function.isDeclaration()) // A declaration prints no names.
      argument.printAsOperand(stream, false);
    else
      stream << '%' << unnamed++;
    body.arguments.push_back({.name = std::move(name)});
  }
  return unnamed;
}

} // namespace

trace::SymbolKind kindOf(const GlobalValue& global) {
  if (isa<Function>(global))
    return trace::SymbolKind::Function;
  if (isa<GlobalVariable>(global))
    return trace::SymbolKind::Variable;
  return isa<GlobalAlias>(global) ? trace::SymbolKind::Alias : trace::SymbolKind::IFunc;
}

trace::Version summarise(const GlobalValue& global, const Uses& uses, Printer& printer,
                         const SymbolOf& symbolOf) {
  trace::Version version{.kind = kindOf(global),
                         .name = global.getName().str(),
                         .linkage = linkageName(global),
                         .externallyVisible = !global.hasLocalLinkage(),
                         .declaration = global.isDeclaration()};
  if (std::string demangled = demangle(version.name); demangled != version.name)
    version.demangled = std::move(demangled);
  for (const Function* function : uses.addressed)
    version.takesAddressOf.push_back(symbolOf(*function));
  if (const auto* variable = dyn_cast<GlobalVariable>(&global))
    version.attributes = printer.idOf(variable->getAttributes());
  if (const auto* function = dyn_cast<Function>(&global)) {
    version.attributes = printer.idOf(function->getAttributes().getFnAttrs());
    version.convention = conventionOf(*function);
    version.role = target::roleOf(version);
    version.exactDefinition =
        target::isExact(version, function->hasFnAttribute(Attribute::AlwaysInline));
    version.traits = findTraits(*function, symbolOf);
  }
  return version;
}

void describeBody(const Function& function, trace::Body& body, Printer& printer,
                  const SymbolOf& symbolOf) {
  DenseMap<const Value*, std::uint32_t> indices(body.text.size() / 32);
  // LLVM numbers unnamed arguments, blocks and results in one sequence.
  unsigned unnamed = describeArguments(function, body);
  for (const Argument& argument : function.args())
    indices[&argument] = argument.getArgNo();
  std::uint32_t count = 0;
  for (const BasicBlock& block : function) {
    indices[&block] = body.blocks.size();
    body.blocks.push_back(
        {.name = block.hasName() ? block.getName().str() : std::to_string(unnamed++),
         .firstInstruction = count});
    for (const Instruction& inst : block) {
      indices[&inst] = function.arg_size() + count++;
      unnamed += !inst.hasName() && !inst.getType()->isVoidTy();
      ++body.blocks.back().instructionCount;
    }
  }

  body.instructions.reserve(count);
  for (auto [block, described] : zip(function, body.blocks)) {
    for (const Instruction& inst : block) {
      trace::Instruction& facts = body.instructions.emplace_back();
      if (const DebugLoc& location = inst.getDebugLoc())
        facts.sourceLine = location.getLine();
      for (const Value* operand : inst.operand_values())
        if (const auto found = indices.find(operand); found != indices.end())
          (isa<BasicBlock>(operand) ? described.successors : facts.operands)
              .push_back(found->second);
      if (const auto* phi = dyn_cast<PHINode>(&inst))
        facts.choosesByEdge = !phi->hasConstantOrUndefValue();
      if (const auto* call = dyn_cast<CallBase>(&inst)) {
        facts.attributes = printer.idOf(call->getAttributes().getFnAttrs());
        if (const Function* callee = calleeOf(*call))
          facts.callee = symbolOf(*callee);
      }
    }
    // A branch keeps its operands in reverse; the successors are listed as they print.
    if (isa_and_present<BranchInst>(block.getTerminator()))
      std::ranges::reverse(described.successors);
  }
  trace::findLines(body);
}

void describeDraft(const Function& function, trace::Body& body, trace::Version& version,
                   const SymbolOf& symbolOf) {
  describeArguments(function, body);
  DenseMap<const Function*, std::size_t> places;
  std::uint32_t index = 0;
  for (const Instruction& inst : instructions(function)) {
    if (const auto* site = dyn_cast<CallBase>(&inst); site && !site->isInlineAsm()) {
      const Function* callee = calleeOf(*site);
      const auto [place, fresh] = places.try_emplace(callee, version.calls.size());
      if (fresh)
        version.calls.push_back({callee ? symbolOf(*callee) : trace::SymbolId(), 0, index});
      ++version.calls[place->second].sites;
    }
    ++index;
  }
  version.totals.instructions = index;
  version.draft = true;
}

void sumUp(const Function& function, const trace::Body& body, trace::Version& version) {
  std::vector<std::uint32_t> sites;
  for (std::uint32_t index = 0; const Instruction& inst : instructions(function)) {
    if (const auto* site = dyn_cast<CallBase>(&inst); site && !site->isInlineAsm())
      sites.push_back(index);
    ++index;
  }
  version.calls = flow::callsOf(body, sites);
  version.totals = flow::totalsOf(body);
}

} // namespace lanescope::engine

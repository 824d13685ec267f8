#include "core/engine/llvm/Structure.h"

#include "core/engine/llvm/Traits.h"
#include "core/text/ModuleText.h"

#include <llvm/ADT/MapVector.h>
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

trace::Role roleOf(const Function& function) {
  if (function.isIntrinsic())
    return trace::Role::Intrinsic;
  switch (function.getCallingConv()) {
  case CallingConv::AMDGPU_KERNEL:
  case CallingConv::PTX_Kernel:
  case CallingConv::SPIR_KERNEL:
    return trace::Role::Kernel;
  default:
    return isCallableCC(function.getCallingConv()) ? trace::Role::Plain : trace::Role::Shader;
  }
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

/// As the Attributor has it: a kernel, or a body that will be inlined, is as good as exact.
bool isExact(const Function& function) {
  return function.hasExactDefinition() ||
         (!function.isDeclaration() && (function.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
                                        function.hasFnAttribute(Attribute::AlwaysInline)));
}

const Function* calleeOf(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

/// An instruction starts two spaces in. A switch, an invoke and a few others go on over more
/// lines, which are indented further or close a bracket; debug records stand between them.
void findLines(trace::Body& body) {
  auto next = body.instructions.begin();
  for (std::uint32_t number = 0; const std::string_view line : text::splitLines(body.text)) {
    const bool goesOn = line.starts_with("   ") || line.starts_with("  ]");
    if (line.starts_with("  ") && !goesOn && next != body.instructions.end()) {
      next->line = number;
      (next++)->lineCount = 1;
    } else if (goesOn && !line.starts_with("    #dbg_") && next != body.instructions.begin()) {
      ++std::prev(next)->lineCount;
    }
    ++number;
  }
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
    version.role = roleOf(*function);
    version.convention = conventionOf(*function);
    version.exactDefinition = isExact(*function);
    version.traits = findTraits(*function, symbolOf);
  }
  return version;
}

void describeBody(const Function& function, trace::Body& body, Printer& printer,
                  const SymbolOf& symbolOf) {
  DenseMap<const Value*, std::uint32_t> indices(body.text.size() / 32);
  unsigned unnamed = 0; // LLVM numbers unnamed arguments, blocks and results in one sequence.
  for (const Argument& argument : function.args()) {
    indices[&argument] = argument.getArgNo();
    std::string name;
    raw_string_ostream stream(name);
    if (argument.hasName() && !function.isDeclaration()) // A declaration prints no names.
      argument.printAsOperand(stream, false);
    else
      stream << '%' << unnamed++;
    body.arguments.push_back({.name = std::move(name)});
  }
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
  findLines(body);
}

void sumUp(const Function& function, const trace::Body& body, trace::Version& version) {
  constexpr auto divergent = trace::Uniformity::Divergent;
  trace::Totals& totals = version.totals;
  totals.instructions = std::ssize(body.instructions);
  totals.divergentArguments =
      std::ranges::count(body.arguments, divergent, &trace::Argument::uniformity);

  MapVector<std::uint64_t, trace::Call> calls;
  const auto* facts = body.instructions.data();
  for (const auto& [block, described] : zip(function, body.blocks)) {
    for (const Instruction& inst : block) {
      for (const trace::CostKind kind : trace::costKinds)
        totals.costs[kind] += facts->costs[kind].value;
      if (facts->uniformity == divergent && !inst.isTerminator())
        ++totals.divergentValues;
      else if (facts->uniformity == divergent && inst.getNumSuccessors() > 1)
        ++totals.divergentBranches;
      if (const auto* site = dyn_cast<CallBase>(&inst); site && !site->isInlineAsm()) {
        trace::Call& call = calls[facts->callee.value];
        call.callee = facts->callee;
        if (call.sites++ == 0)
          call.firstSite = static_cast<std::uint32_t>(facts - body.instructions.data());
        call.underDivergentControl = call.underDivergentControl || described.underDivergentControl;
      }
      ++facts;
    }
  }
  for (const auto& entry : calls)
    version.calls.push_back(entry.second);
}

} // namespace lanescope::engine

// The part of the FunctionDecoder for calls: of the module's functions, of what core/builtins knows
// by name, and of inline assembly.
#include "core/engine/decoder/FunctionDecoder.h"
#include "core/simulator/Control.h"
#include "core/simulator/Wave.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/FPEnv.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Builder;
using simulator::NotModelled;
using simulator::Values;

namespace {

/// Lanes that have parted share their frame's top, so it falls only for all of them.
void restoreStack(simulator::Wave& wave, const simulator::Op&,
                  const simulator::Operands& registers) {
  simulator::Frame& frame = *wave.frame;
  const auto top = static_cast<std::uint32_t>(wave.get(registers.in[0], wave.firstLane()));
  if (wave.active != frame.lanes || top > frame.stackTop ||
      top < frame.stackBase + frame.function->stackBytes)
    return;
  frame.stackTop = top;
  std::erase_if(frame.allocas,
                [&](const simulator::Extent& each) { return frame.stackBase + each.start >= top; });
}

/// Whether AMDGPU's assembly only comments, waits or idles.
bool doesNothing(StringRef assembly) {
  return all_of(split(assembly, '\n'), [](StringRef line) {
    line = line.trim();
    return line.empty() || line.starts_with(";") || line.starts_with("s_waitcnt") ||
           line.starts_with("s_nop") || line.starts_with("s_sleep");
  });
}

} // namespace

Function* calleeOf(const CallBase& call) {
  auto* const callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  return callee && (callee->getFunctionType() == call.getFunctionType() || callee->isDeclaration())
             ? callee
             : nullptr;
}

Values FunctionDecoder::call(const CallBase& call) {
  if (call.isInlineAsm())
    return assemble(call);
  const Function* const callee = calleeOf(call);
  const auto index = callee ? kernel_.indexOf(*callee) : std::nullopt;
  try {
    if (callee && !index)
      return callByName(call, *callee);
  } catch (const NotModelled&) {
    if (callee->isIntrinsic())
      throw;
    throw NotModelled(demangled(callee->getName().str()) + ", a function that is only declared");
  }
  Values arguments;
  for (const llvm::Value* argument : call.args())
    append_range(arguments, valuesOf(*argument));
  const Values results = b_.fresh(types_.registersOf(call.getType()));
  b_.add(index ? simulator::Op{.run = simulator::runCall, .number = *index}
               : simulator::Op{.run = simulator::runIndirectCall,
                               .in = {valuesOf(*call.getCalledOperand()).at(0).name}},
         {simulator::registersOf(arguments), simulator::registersOf(results)},
         Builder::Effect::Acts);
  return results;
}

Values FunctionDecoder::callByName(const CallBase& call, const Function& callee) {
  const Intrinsic::ID id = callee.getIntrinsicID();
  builtins::Call asked{.builder = b_,
                       .surroundings = kernel_.surroundings,
                       .callee = id != Intrinsic::not_intrinsic ? Intrinsic::getBaseName(id)
                                                                : callee.getName(),
                       .results = types_.registersOf(call.getType()),
                       .isVariadic = callee.isVarArg()};
  if (isa<LifetimeIntrinsic>(call))
    return {};
  for (const llvm::Value* argument : call.args()) {
    Type* const type = argument->getType();
    asked.arguments.push_back(valuesOf(*argument));
    asked.windows.push_back(
        type->isPtrOrPtrVectorTy() ? types_.windowOf(type->getPointerAddressSpace()) : 0);
  }
  if (StringRef text; call.arg_size() > 0 && call.getArgOperand(0)->getType()->isPointerTy() &&
                      getConstantStringInfo(call.getArgOperand(0), text))
    asked.text = text;

  switch (id) {
  case Intrinsic::amdgcn_addrspacecast_nonnull:
    return {
        (asked.location(0).address() - types_.windowOf(call.getType()->getPointerAddressSpace()))
            .to(asked.type())};
  case Intrinsic::stacksave:
    return b_.eachLane(asked.results, {},
                       [](const simulator::Lane& lane) { lane.give(lane.wave.frame->stackTop); });
  case Intrinsic::stackrestore:
    return b_.routine({}, asked.arguments[0], Builder::Effect::Acts, restoreStack);
  case Intrinsic::amdgcn_set_inactive:
  case Intrinsic::amdgcn_strict_wwm:
  case Intrinsic::amdgcn_wwm: {
    b_.beginWholeWave();
    const Values made = b_.fresh(asked.results);
    for (std::size_t i = 0; i < made.size(); ++i)
      b_.assign(made[i], asked.arguments.back()[i]);
    b_.endWholeWave();
    for (std::size_t i = 0; id == Intrinsic::amdgcn_set_inactive && i < made.size(); ++i)
      b_.assign(made[i], asked.arguments[0][i]);
    return made;
  }
  case Intrinsic::fptrunc_round: {
    const auto* mode = cast<MDString>(cast<MetadataAsValue>(call.getArgOperand(1))->getMetadata());
    asked.arguments[1] = {b_.constant(
        launch::i32, static_cast<unsigned>(convertStrToRoundingMode(mode->getString())
                                               .value_or(RoundingMode::NearestTiesToEven)))};
    break;
  }
  default:
    break;
  }
  if (const auto* transfer = dyn_cast<MemIntrinsic>(&call))
    if (const auto bytes = transfer->getLengthInBytes())
      for (unsigned i = 0; i < (isa<MemTransferInst>(call) ? 2U : 1U); ++i) {
        asked.locations[i] = locationOf(*call.getArgOperand(i), bytes->getLimitedValue());
        asked.locations[i].manner =
            kernel_.manners.of(*call.getArgOperand(i), call.getParamAlign(i));
      }

  const auto isWide = [](const Type* type) {
    return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() > 64;
  };
  if (id == Intrinsic::not_intrinsic || callee.isTargetIntrinsic() || call.arg_empty() ||
      (!isWide(call.getType()) && !isWide(call.getArgOperand(0)->getType())))
    return builtins::lower(asked);
  Values made;
  const std::size_t count = elementsOf(*call.getArgOperand(0)).size();
  if (count > 1 && call.getType()->isStructTy())
    asked.refuse();
  for (std::size_t element = 0; element < count; ++element) {
    std::vector<Values> x;
    for (const llvm::Value* argument : call.args())
      x.push_back(elementsOf(*argument).at(argument->getType()->isVectorTy() ? element : 0));
    append_range(made, computeWide(call, x, types_.registersOf(call.getType()->getScalarType()))
                           .value_or(Values()));
  }
  return made;
}

Values FunctionDecoder::assemble(const CallBase& call) {
  const auto& assembly = cast<InlineAsm>(*call.getCalledOperand());
  const bool isPtx = kernel_.surroundings.maker == builtins::Maker::Nvidia;
  if (!isPtx && !doesNothing(assembly.getAsmString()))
    throw NotModelled("the inline assembly `" + assembly.getAsmString().str() + '`');
  // An operand is one register of the assembly, though the IR may see a vector in it.
  const auto joined = [&](const Values& parts) {
    return parts.size() == 1 ? parts[0] : b_.join(parts);
  };
  Type* const returned = call.getType();
  const ArrayRef<Type*> outputs = returned->isStructTy() ? returned->subtypes()
                                  : returned->isVoidTy() ? ArrayRef<Type*>()
                                                         : ArrayRef(returned);
  Values operands;
  for (Type* type : outputs)
    operands.push_back(joined(valuesOf(*Constant::getNullValue(type))));
  for (const llvm::Value* argument : call.args())
    operands.push_back(joined(valuesOf(*argument)));
  for (std::size_t i = 0;
       const InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    if (constraint.isIndirect)
      throw NotModelled("inline assembly with an operand in memory");
    if (constraint.hasMatchingInput())
      operands.at(i) = operands.at(constraint.MatchingInput);
    ++i;
  }
  if (any_of(operands, [](Value each) { return each.type.bits > 64; }))
    throw NotModelled("inline assembly with an operand of more than 64 bits");
  if (isPtx)
    builtins::lowerPtx(b_, assembly.getAsmString(), operands);
  operands.resize(outputs.size());
  return b_.repack(operands, types_.registersOf(returned));
}

} // namespace lanescope::engine

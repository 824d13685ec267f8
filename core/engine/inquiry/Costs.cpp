// What a cost depends on is found by asking the cost model again, each time with one thing changed.
// None of its rules is copied here.
#include "core/engine/inquiry/Topics.h"
#include "core/engine/llvm/Analyses.h"
#include "core/engine/llvm/Fatal.h"
#include "core/target/Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Costs = trace::PerCostKind<trace::Cost>;

std::string spellCost(trace::Cost cost) {
  return cost.known() ? std::to_string(cost.value) : "invalid";
}

/// A value of which nothing is known.
Value* opaque(Type* type, Instruction& before) {
  return new FreezeInst(PoisonValue::get(type), "", before.getParent()->getFirstInsertionPt());
}

/// A copy of the instruction that works on other types, if it is of a kind that can.
Instruction* retyped(Instruction& inst, function_ref<Type*(Type*)> change) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&inst);
  if (!intrinsic &&
      !isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, CastInst, LoadInst, StoreInst>(inst))
    return nullptr;
  Instruction* const copy = inst.clone();
  copy->insertBefore(inst.getIterator());
  copy->mutateType(change(inst.getType()));
  for (Use& operand : copy->operands())
    if (Type* type = change(operand->getType()); type != operand->getType())
      operand.set(opaque(type, inst));
  if (const auto* conversion = dyn_cast<CastInst>(copy);
      conversion && !CastInst::castIsValid(conversion->getOpcode(), conversion->getSrcTy(),
                                           conversion->getDestTy()))
    return nullptr;
  if (!intrinsic)
    return copy;
  auto& call = cast<CallBase>(*copy);
  const auto parameters =
      map_to_vector(call.args(), [](const Use& each) { return each->getType(); });
  SmallVector<Type*> overloads;
  if (!Intrinsic::getIntrinsicSignature(intrinsic->getIntrinsicID(),
                                        FunctionType::get(call.getType(), parameters, false),
                                        overloads))
    return nullptr;
  call.setAttributes({});
  call.setCalledFunction(
      Intrinsic::getOrInsertDeclaration(inst.getModule(), intrinsic->getIntrinsicID(), overloads));
  return copy;
}

class CostTeller {
public:
  CostTeller(Lab& lab, const Instruction& inst)
      : lab_(lab), inst_(inst), teller_(lab, protocol::Account::Topic::Cost, inst),
        own_(costsOf(inst, lab.get<TargetIRAnalysis>())) {}

  protocol::Account tell() {
    teller_.account.costs = own_;
    tellOfUsers();
    tellOfOperands();
    tellOfFlags();
    tellOfTypes();
    if (lab_.machine())
      tellOfCpus();
    if (teller_.account.sentences.empty())
      teller_.say() << "It is what the cost model asks for this operation. No change that we try "
                       "to its users, operands, flags, type or CPU makes a difference.";
    return teller_.account;
  }

private:
  Costs ask(const Instruction& copy, TargetMachine* machine) const {
    return costsOf(copy, machine ? machine->getTargetTransformInfo(*copy.getFunction())
                                 : TargetTransformInfo(copy.getDataLayout()));
  }

  /// "it would cost 4", if that is not what it does.
  std::optional<std::string> difference(const Costs& other) const {
    constexpr trace::PerCostKind<const char*> leads{{"it would cost ", "its latency would be ",
                                                     "its size would be ",
                                                     "its size and latency would be "}};
    for (const trace::CostKind kind : trace::costKinds)
      if (other[kind] != own_[kind])
        return leads[kind] + spellCost(other[kind]);
    return std::nullopt;
  }

  std::optional<std::string> after(function_ref<void(Trial&, Instruction&)> change) const {
    Trial trial(lab_);
    Instruction& copy = *trial.copyOf(&inst_);
    change(trial, copy);
    return difference(ask(copy, lab_.machine()));
  }

  Teller& reason() { return teller_.blocked(); }

  void tellOfUsers() {
    constexpr std::size_t mostTried = 12;
    const SmallSetVector<const User*, 4> users(inst_.user_begin(), inst_.user_end());
    for (const User* user : users.getArrayRef().take_front(mostTried)) {
      const auto without = [&](bool hasStandIn) {
        return after([&](Trial& trial, Instruction& copy) {
          trial.copyOf(user)->replaceUsesOfWith(&copy, PoisonValue::get(copy.getType()));
          if (hasStandIn)
            new FreezeInst(&copy, "", copy.getParent()->getTerminator()->getIterator());
        });
      };
      if (const auto other = without(true))
        reason() << Strong{own_[trace::CostKind::Throughput].value == 0 ? "It is free"
                                                                        : "Its cost is what it is"}
                 << " because of its user " << Culprit{user} << ". With another user, " << *other
                 << ".";
      else if (const auto alone = users.size() > 1 ? without(false) : std::nullopt)
        reason() << "It has several users. Without " << Culprit{user} << ", " << *alone << ".";
    }
  }

  void tellOfOperands() {
    for (const Use& operand : inst_.operands()) {
      if (isa<Argument, BasicBlock, GlobalValue, UndefValue>(operand) || isa<PHINode>(inst_) ||
          !canReplaceOperandWithVariable(&inst_, operand.getOperandNo()) ||
          (isa<CallBase>(inst_) && cast<CallBase>(inst_).isCallee(&operand)))
        continue;
      if (const auto other = after([&](Trial&, Instruction& copy) {
            copy.setOperand(operand.getOperandNo(), opaque(operand->getType(), copy));
          }))
        reason() << (isa<Constant>(operand) ? "It depends on the constant " : "It depends on what ")
                 << Culprit{operand.get()} << (isa<Constant>(operand) ? "" : " is")
                 << ". With any other value there, " << *other << ".";
    }
  }

  void tellOfFlags() {
    if (!isa<FPMathOperator>(inst_))
      return;
    if (const auto strict = after([](Trial&, Instruction& copy) {
          copy.copyFastMathFlags(FastMathFlags());
          copy.setMetadata(LLVMContext::MD_fpmath, nullptr);
        }))
      reason() << "Without its " << Strong{"fast-math flags"} << ", " << *strict << ".";
    else if (const auto loose = after([](Trial&, Instruction& copy) {
               copy.setFast(true);
               for (User* user : copy.users())
                 if (isa<FPMathOperator>(user))
                   cast<Instruction>(user)->setFast(true);
             }))
      reason() << "With " << Strong{"fast-math flags"} << " on it and its users, " << *loose << ".";
    if (const auto other = after([](Trial& trial, Instruction&) {
          const bool keeps =
              trial.function().getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE();
          for (const char* name : {"denormal-fp-math", "denormal-fp-math-f32"})
            trial.function().addFnAttr(name, keeps ? "preserve-sign,preserve-sign" : "ieee,ieee");
        }))
      reason() << "If denormal numbers were "
               << (lab_.function().getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE()
                       ? "flushed to zero, "
                       : "kept, ")
               << *other << ".";
  }

  void tellOfLegalisation(Type& type) {
    const TargetSubtargetInfo* const subtarget =
        lab_.machine() ? lab_.machine()->getSubtargetImpl(lab_.function()) : nullptr;
    if (!subtarget || !subtarget->getTargetLowering())
      return;
    const TargetLowering& lowering = *subtarget->getTargetLowering();
    const EVT own = lowering.getValueType(inst_.getDataLayout(), &type);
    if (!lowering.isTypeLegal(own)) {
      const MVT part = lowering.getRegisterType(type.getContext(), own);
      const unsigned parts = lowering.getNumRegisters(type.getContext(), own);
      reason() << "The target has no " << type << ". " << Strong{"Legalisation"} << " makes "
               << (parts == 1 ? "a " : std::to_string(parts) + " of ")
               << *EVT(part).getTypeForEVT(type.getContext()) << " of it.";
    } else if (const int opcode = lowering.InstructionOpcodeToISD(inst_.getOpcode());
               isa<BinaryOperator>(inst_) && opcode != 0 &&
               !lowering.isOperationLegal(opcode, own) &&
               own_[trace::CostKind::Throughput].value > 1) {
      reason() << "The target has no one instruction for " << inst_.getOpcodeName() << " on "
               << type << ". " << Strong{"Legalisation"} << " writes it with others.";
    }
  }

  void tellOfTypes() {
    Type* const type =
        isa<StoreInst, CmpInst>(inst_) ? inst_.getOperand(0)->getType() : inst_.getType();
    Type* const scalar = type->getScalarType();
    if ((!scalar->isIntegerTy() && !scalar->isFloatingPointTy()) || scalar->isIntegerTy(1) ||
        isa<ScalableVectorType>(type))
      return;
    const auto costsAs = [&](function_ref<Type*(Type*)> change) {
      Trial trial(lab_);
      const Instruction* const copy = retyped(*trial.copyOf(&inst_), change);
      return copy ? ask(*copy, lab_.machine()) : own_;
    };
    Type* const usual = scalar->isIntegerTy() ? Type::getInt32Ty(type->getContext())
                                              : Type::getFloatTy(type->getContext());
    const auto alone = type == scalar
                           ? std::nullopt
                           : difference(costsAs([](Type* each) { return each->getScalarType(); }));
    const auto plain = scalar == usual ? std::nullopt : difference(costsAs([&](Type* each) {
      return each->getScalarType() == scalar ? each->getWithNewType(usual) : each;
    }));
    if (alone || plain || isa<BinaryOperator>(inst_))
      tellOfLegalisation(*type);
    if (alone)
      reason() << "On one " << *scalar << ", " << *alone << ".";
    if (plain)
      reason() << "On " << *type->getWithNewType(usual) << ", " << *plain << ".";
  }

  /// Nothing if LLVM refuses the combination.
  std::optional<std::string> on(Trial& trial, StringRef cpu, const std::string& features) const {
    std::optional<std::string> found;
    attempt([&] {
      trial.function().addFnAttr("target-cpu", cpu);
      trial.function().addFnAttr("target-features", features);
      found = difference(ask(*trial.copyOf(&inst_), lab_.machineFor(cpu, features).get()));
    });
    return found;
  }

  /// The one feature in which the other CPU differs that makes the same difference.
  void tellOfFeature(Trial& trial, const MCSubtargetInfo& own, StringRef cpu,
                     const std::string& effect) {
    const FeatureBitset theirs = lab_.machineFor(cpu, "")->getMCSubtargetInfo()->getFeatureBits();
    for (const SubtargetFeatureKV& feature : own.getAllProcessorFeatures()) {
      const bool has = own.hasFeature(feature.Value);
      if (has != theirs[feature.Value] && feature.Implies.getAsBitset().count() <= 1 &&
          !StringRef(feature.Key).starts_with("wavefrontsize") &&
          on(trial, own.getCPU(),
             (own.getFeatureString() + (own.getFeatureString().empty() ? "" : ",") +
              (has ? "-" : "+") + feature.Key)
                 .str()) == effect) {
        teller_ << " Against " << cpu << ", it is the feature " << Strong{feature.Key}
                << ", which this CPU " << (has ? "has." : "lacks.");
        return;
      }
    }
  }

  void tellOfCpus() {
    const MCSubtargetInfo* const own = lab_.machine()->getSubtargetImpl(lab_.function());
    Trial trial(lab_);
    std::vector<std::pair<std::string, SmallVector<StringRef>>> groups;
    for (const StringRef cpu :
         target::typicalCpusOf(target::familyOf(inst_.getModule()->getTargetTriple().str())))
      if (const auto other = own && cpu != own->getCPU() ? on(trial, cpu, "") : std::nullopt) {
        auto group = std::ranges::find(groups, *other, &decltype(groups)::value_type::first);
        (group == groups.end() ? groups.emplace_back(*other, SmallVector<StringRef>()) : *group)
            .second.push_back(cpu);
      }
    if (groups.empty())
      return;
    reason() << Strong{"It depends on the CPU"};
    for (const char* lead = ": on "; const auto& [effect, cpus] : groups)
      teller_ << std::exchange(lead, "; on ") << join(cpus, ", ") << " " << effect;
    teller_ << ".";
    tellOfFeature(trial, *own, groups.back().second.back(), groups.back().first);
  }

  Lab& lab_;
  const Instruction& inst_;
  Teller teller_;
  Costs own_;
};

} // namespace

protocol::Account accountOfCost(Lab& lab, const Instruction& inst) {
  return CostTeller(lab, inst).tell();
}

} // namespace lanescope::engine

// Makes ops of one function's instructions. What is not modelled becomes an op that refuses it, so
// it does no harm until a lane gets there.
#pragma once

#include "core/engine/decoder/KernelDecoder.h"

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Instructions.h>

namespace lanescope::engine {

/// Null for a call through a pointer, or as another type than the function has.
llvm::Function* calleeOf(const llvm::CallBase& call);

class FunctionDecoder {
public:
  FunctionDecoder(KernelDecoder& kernel, llvm::Function& function, simulator::Function& made);

  void decode(bool asKernel);

private:
  using Value = simulator::Value;
  using Values = simulator::Values;
  using Location = simulator::Location;

  // FunctionDecoder.cpp: values, blocks and edges.
  Values valuesOf(const llvm::Value& value);
  void addValuesOf(const llvm::Constant& constant, Values& values);
  /// For each element of a vector, or for a scalar, its registers.
  std::vector<Values> elementsOf(const llvm::Value& value);
  void takeArguments(bool asKernel);
  void findWholeWave();
  void decode(const llvm::Instruction& instruction);
  Values resultOf(const llvm::Instruction& instruction);
  void leave(const llvm::Instruction& terminator);
  simulator::Label labelOf(const llvm::BasicBlock& from, const llvm::BasicBlock& to);
  void setPhis(const llvm::BasicBlock& from, const llvm::BasicBlock& to);
  bool maySetPhisEarly(const llvm::BranchInst& branch, const llvm::BasicBlock& header);

  // Computations.cpp
  Values compute(const llvm::Instruction& instruction);
  Values computeElement(const llvm::Instruction& instruction, const std::vector<Values>& x);
  Values castElement(const llvm::CastInst& cast, const Values& from);
  Values rearrange(const llvm::Instruction& instruction);

  // Pointers.cpp
  Value newAlloca(llvm::Type* pointer, std::uint64_t size, llvm::Align alignment,
                  const llvm::Value& named);
  Values allocate(const llvm::AllocaInst& alloca);
  Values addressOf(const llvm::GetElementPtrInst& indexing);
  /// For an access of so many bytes.
  Location locationOf(const llvm::Value& pointer, std::uint64_t bytes);
  Values access(const llvm::Instruction& instruction);
  Values accessAt(const llvm::Instruction& instruction, const Location& at);

  // Calls.cpp
  Values call(const llvm::CallBase& call);
  Values callByName(const llvm::CallBase& call, const llvm::Function& callee);
  Values assemble(const llvm::CallBase& call);

  // Promises.cpp
  void probe(const llvm::Instruction& instruction);
  void probe(const llvm::Argument& argument);
  void probeRange(const llvm::Value& value);
  void probeArithmetic(const llvm::BinaryOperator& instruction);

  KernelDecoder& kernel_;
  const TypeLayout& types_;
  simulator::Builder& b_;
  llvm::Function& function_;
  simulator::Function& made_;
  llvm::CycleInfo cycles_;
  llvm::DenseMap<const llvm::Value*, Values> values_;
  /// The allocas and copied arguments that have a fixed place in the frame.
  llvm::DenseMap<const llvm::Value*, std::size_t> inFrame_;
  llvm::DenseMap<const llvm::BasicBlock*, simulator::Label> starts_;
  llvm::DenseMap<const llvm::BasicBlock*, simulator::Label> endsOfCycles_;
  /// What AMDGPU computes in inactive lanes too.
  llvm::DenseSet<const llvm::Instruction*> wholeWave_;
  /// Of Verdicts.
  llvm::DenseSet<const llvm::Instruction*> claims_;
};

/// Integers of more than 64 bits, lane by lane. Each operand is one element's registers. Nothing if
/// the instruction is not known, or has no such integer.
std::optional<simulator::Values> computeWide(const llvm::Instruction& instruction,
                                             const std::vector<simulator::Values>& operands,
                                             const Types& results);

} // namespace lanescope::engine

// Experiments on one function. The module is never changed: each trial has a copy, in which every
// instruction's line number says which original it comes from.
#pragma once

#include "core/engine/llvm/Managers.h"
#include "core/engine/llvm/Sources.h"
#include "core/protocol/Inquiry.h"

#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace lanescope::engine {

class Lab {
public:
  /// Throws std::runtime_error if the module has no such function.
  Lab(llvm::Module& module, const protocol::Inquiry& inquiry);

  const protocol::Inquiry& inquiry() const { return inquiry_; }
  llvm::Function& function() const { return *function_; }
  /// Null if the function has no such value.
  llvm::Value* valueAt(trace::ValueIndex index) const;
  /// Null without a triple that LLVM knows.
  llvm::TargetMachine* machine() const { return machine_.get(); }
  std::unique_ptr<llvm::TargetMachine> machineFor(llvm::StringRef cpu,
                                                  llvm::StringRef features) const;
  llvm::FunctionAnalysisManager& analyses() { return managers_->functions; }
  template <typename Analysis>
  Analysis::Result& get() {
    return analyses().getResult<Analysis>(*function_);
  }

  /// Of a function, an argument or an instruction of the original.
  std::optional<protocol::Mention> mentionOf(const llvm::Value& value) const;
  /// The instruction that a line number stands for; or null.
  const llvm::Instruction* originalAt(unsigned line) const;
  const llvm::Instruction* originalOf(const llvm::Instruction& copy) const;

private:
  const protocol::Inquiry& inquiry_;
  Shadow shadow_;
  llvm::Function* function_ = nullptr;
  std::vector<const llvm::Instruction*> originals_;
  llvm::DenseMap<const llvm::Value*, protocol::Mention> mentions_;
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<Managers> managers_;
};

/// An optimisation remark of a trial, in terms of the original.
struct Heard {
  bool passed = false;
  std::string name;
  std::string text;
  /// Either may be null.
  const llvm::BasicBlock* block = nullptr;
  const llvm::Instruction* instruction = nullptr;
};

class Trial {
public:
  explicit Trial(const Lab& lab);

  template <typename T>
  T* copyOf(const T* original) {
    llvm::Value* const copy = copies_.lookup(original);
    return llvm::cast_if_present<T>(copy);
  }
  llvm::Function& function() { return *copyOf(&lab_.function()); }
  llvm::Module& module() { return *module_; }
  /// Runs passes on the function, or on another of the copy. Those that the target lacks are left
  /// out.
  std::vector<Heard> run(llvm::ArrayRef<std::string> passes, llvm::Function* other = nullptr);

private:
  const Lab& lab_;
  llvm::ValueToValueMapTy copies_;
  std::unique_ptr<llvm::Module> module_;
};

} // namespace lanescope::engine

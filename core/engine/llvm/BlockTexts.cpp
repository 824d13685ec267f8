#include "core/engine/llvm/BlockTexts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

constexpr unsigned fewBlocks = 48;
/// Where LLVM starts the comment that lists a block's predecessors.
constexpr std::size_t commentColumn = 50;

bool hasNumberedLabel(const BasicBlock& block) {
  return !block.hasName() && !block.isEntryBlock();
}

} // namespace

/// LLVM numbers unnamed arguments, blocks and results in one sequence.
struct BlockTexts::Numbering {
  void add(const Value* value) {
    numbers[value] = values.size();
    values.push_back(value);
  }

  std::vector<const Value*> values;
  DenseMap<const Value*, std::uint32_t> numbers;
};

void BlockTexts::keep(const Function& function, std::string_view text) {
  // A garbage collector's comments name values that are not operands, and a block's address is
  // spelt by another function's numbers.
  if (function.getMaxBlockNumber() < fewBlocks || !hasNItemsOrMore(function, fewBlocks) ||
      function.hasGC() || text.find("blockaddress(") != std::string_view::npos) {
    if (&function == function_)
      forget();
    return;
  }
  forget();
  function_ = &function;
  signature_ = signatureFingerprint(function);
  const std::size_t firstLine = text.starts_with("define ") ? 0 : text.find("\ndefine ") + 1;
  header_ = text.substr(0, text.find('\n', firstLine));
  size_ = text.size();
}

void BlockTexts::forget() {
  function_ = nullptr;
  blocks_.clear();
  spellings_.clear();
}

void BlockTexts::cut(std::string_view text, const BasicBlock& block, const Numbering& numbering,
                     Block& kept) {
  kept.text.clear();
  kept.holes.clear();
  StringRef rest = text;
  if (hasNumberedLabel(block))
    rest = rest.drop_until([](char c) { return c == ';'; });
  for (bool quoted = false; !rest.empty();) {
    const char next = rest.front();
    rest = rest.drop_front();
    kept.text += next;
    quoted = quoted != (next == '"');
    if (std::uint32_t number = 0; next == '%' && !quoted && !rest.consumeInteger(10, number))
      kept.holes.push_back(
          {static_cast<std::uint32_t>(kept.text.size()), numbering.values[number]});
  }
}

void BlockTexts::append(const BasicBlock& block, const Block& kept, const Numbering& numbering,
                        std::string& text) {
  if (hasNumberedLabel(block)) {
    const std::string label = utostr(numbering.numbers.lookup(&block)) + ':';
    text += '\n';
    text += label;
    text.append(commentColumn - label.size(), ' ');
  }
  std::size_t copied = 0;
  for (const Hole& hole : kept.holes) {
    text.append(kept.text, copied, hole.offset - copied);
    text += utostr(numbering.numbers.lookup(hole.value));
    copied = hole.offset;
  }
  text.append(kept.text, copied);
}

std::vector<const BasicBlock*> BlockTexts::changedBlocks(const Function& function,
                                                         ArrayRef<Fingerprint> prints) {
  SetVector<const BasicBlock*, std::vector<const BasicBlock*>> changed;
  const auto addMentions = [&](const Value& value) {
    if (value.isUsedByMetadata())
      changed.insert_range(make_pointer_range(function));
    if (const auto* block = dyn_cast<BasicBlock>(&value))
      changed.insert_range(successors(block));
    for (const User* user : value.users())
      if (const auto* inst = dyn_cast<Instruction>(user);
          inst && inst->getParent() && inst->getFunction() == &function)
        changed.insert(inst->getParent());
  };
  ++round_;
  for (const auto& [block, own] : zip_equal(function, prints)) {
    Block& kept = blocks_[&block];
    const Fingerprint print = own + (block.isEntryBlock() ? 1 : 0);
    const bool wasThere = std::exchange(kept.round, round_) == round_ - 1;
    if (std::exchange(kept.print, print) == print && wasThere)
      continue;
    changed.insert(&block);
    kept.numbered.clear();
    const auto lookAt = [&](const Value& value) {
      if (!value.hasName() && !value.getType()->isVoidTy())
        kept.numbered.push_back(&value);
      const hash_code now = hash_combine(value.getName(), value.getType());
      if (std::exchange(spellings_.try_emplace(&value, now).first->second, now) != now)
        addMentions(value);
    };
    lookAt(block);
    for_each(block, lookAt);
  }
  return changed.takeVector();
}

std::optional<std::string> BlockTexts::reprint(const Function& function,
                                               ArrayRef<Fingerprint> prints, PrintBlocks print) {
  if (&function != function_ || function.empty() || signature_ != signatureFingerprint(function))
    return std::nullopt;
  const std::vector<const BasicBlock*> changed = changedBlocks(function, prints);
  const std::string printed = print(changed);
  // A value outside the function has no number, and may get one without a change to its users.
  if (StringRef(printed).contains("blockaddress(") || StringRef(printed).contains("<badref>")) {
    forget();
    return std::nullopt;
  }
  Numbering numbering;
  for (const Argument& argument : function.args())
    if (!argument.hasName())
      numbering.add(&argument);
  for (const BasicBlock& block : function)
    for (const Value* value : blocks_[&block].numbered)
      numbering.add(value);
  for (StringRef rest = printed; const BasicBlock* block : changed) {
    const auto [text, after] = rest.split(separator);
    cut(text, *block, numbering, blocks_[block]);
    rest = after;
  }

  std::string text = header_;
  text.reserve(size_ + printed.size());
  for (const BasicBlock& block : function)
    append(block, blocks_[&block], numbering, text);
  text += "}\n";
  size_ = text.size();
  return text;
}

} // namespace lanescope::engine

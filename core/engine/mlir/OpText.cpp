#include "core/engine/mlir/OpText.h"

#include <mlir/IR/AsmState.h>
#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinOps.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

/// The printer enters each op in a map just before it prints it. The lines in that map are wrong
/// after a custom printer has written a line end of its own, so the place is noted here.
class NotingStream : public llvm::raw_ostream {
public:
  NotingStream(PrintedOp& printed, const AsmState::LocationMap& map)
      : raw_ostream(true), printed_(printed), map_(map) {}

private:
  void write_impl(const char* bytes, std::size_t size) override {
    if (printed_.starts.size() < map_.size())
      printed_.starts.push_back({.offset = printed_.text.size(), .line = line_});
    line_ += static_cast<std::uint32_t>(std::count(bytes, bytes + size, '\n'));
    printed_.text.append(bytes, size);
  }
  std::uint64_t current_pos() const override { return printed_.text.size(); }

  PrintedOp& printed_;
  const AsmState::LocationMap& map_;
  std::uint32_t line_ = 0;
};

void replace(Operation* old, Operation* fresh) {
  old->getBlock()->getOperations().insert(old->getIterator(), fresh);
  old->remove();
}

} // namespace

PrintedOp::PrintedOp(Operation* op, bool verified) {
  AsmState::LocationMap map;
  AsmState state(op, OpPrintingFlags().useLocalScope().assumeVerified(verified), &map);
  NotingStream stream(*this, map);
  op->print(stream, state);
  text += '\n';

  std::vector<std::pair<unsigned, Operation*>> order;
  order.reserve(map.size());
  for (const auto& [each, place] : map)
    order.emplace_back(place.first, each);
  llvm::sort(order);
  for (auto [start, entry] : llvm::zip(starts, order))
    start.op = entry.second;
  std::erase_if(starts, [&](const Start& start) { return start.op == op; });

  if (op->getNumRegions() > 0)
    for (const BlockArgument argument : op->getRegion(0).getArguments()) {
      llvm::raw_string_ostream name(arguments.emplace_back());
      argument.printAsOperand(name, state);
    }
}

StandIns::StandIns(ArrayRef<Operation*> ops) {
  for (Operation* op : ops)
    if (op->getNumResults() == 0) { // A result takes a number, which later lines would show.
      OpBuilder builder(op->getContext());
      Operation* standIn =
          UnrealizedConversionCastOp::create(builder, op->getLoc(), TypeRange(), ValueRange());
      originals_[standIn] = op;
      replace(op, standIn);
    }
}

StandIns::~StandIns() {
  for (const auto& [standIn, op] : originals_) {
    replace(standIn, op);
    standIn->destroy();
  }
}

std::string printModule(Operation* root, bool verified) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  root->print(stream, OpPrintingFlags().assumeVerified(verified));
  return text + '\n';
}

llvm::hash_code fingerprint(Operation* op,
                            function_ref<std::optional<std::uint32_t>(Operation*)> standIn) {
  llvm::hash_code hash = 0;
  op->walk<WalkOrder::PreOrder>([&](Operation* each) {
    if (const auto number = standIn && each != op ? standIn(each) : std::nullopt) {
      hash = hash_combine(hash, *number);
      return WalkResult::skip();
    }
    hash = hash_combine(hash, each, each->getBlock(), each->getName(), each->getLoc(),
                        each->getRawDictionaryAttrs(), each->hashProperties());
    for (const Type type : each->getResultTypes())
      hash = hash_combine(hash, type);
    for (const Value operand : each->getOperands())
      hash = hash_combine(hash, operand);
    for (const Block* successor : each->getSuccessors())
      hash = hash_combine(hash, successor);
    for (Region& region : each->getRegions())
      for (Block& block : region) {
        hash = hash_combine(hash, &region, &block);
        for (const BlockArgument argument : block.getArguments())
          hash = hash_combine(hash, Value(argument), argument.getType());
      }
    return WalkResult::advance();
  });
  return hash;
}

} // namespace lanescope::engine

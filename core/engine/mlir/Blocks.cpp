#include "core/engine/mlir/Blocks.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Interfaces/ControlFlowInterfaces.h>

namespace lanescope::engine {
namespace {

using namespace mlir;
using trace::BlockIndex;

class Flattener {
public:
  Flattener(const OpPositions& positions, bool verified)
      : positions_(positions), verified_(verified) {}

  /// Returns the pieces that leave the region.
  SmallVector<BlockIndex> add(Region& region, const std::string& entryName) {
    for (const auto& [number, block] : llvm::enumerate(region))
      entries_[&block] = newPiece(number == 0 ? entryName : "bb" + std::to_string(number));
    SmallVector<BlockIndex> exits;
    for (Block& block : region) {
      BlockIndex piece = entries_.at(&block);
      for (Operation& op : block) {
        if (const auto position = positions_.find(&op);
            position != positions_.end() && pieces_[piece].instructionCount++ == 0)
          pieces_[piece].firstInstruction = position->second;
        if (llvm::any_of(op.getRegions(), [](Region& each) { return !each.empty(); }))
          piece = addRegionsOf(op, piece);
      }
      if (block.getNumSuccessors() == 0)
        exits.push_back(piece);
      for (Block* successor : block.getSuccessors())
        if (const auto entry = entries_.find(successor); entry != entries_.end())
          pieces_[piece].successors.push_back(entry->second);
    }
    return exits;
  }

  std::vector<trace::Block> finish() const {
    std::vector<BlockIndex> kept;
    for (BlockIndex piece = 0; piece < pieces_.size(); ++piece)
      if (pieces_[piece].instructionCount > 0)
        kept.push_back(piece);
    std::ranges::sort(kept, {}, [&](BlockIndex piece) { return pieces_[piece].firstInstruction; });
    std::vector<BlockIndex> places(pieces_.size());
    for (const auto& [place, piece] : llvm::enumerate(kept))
      places[piece] = static_cast<BlockIndex>(place);

    std::vector<trace::Block> blocks;
    for (const BlockIndex piece : kept) {
      llvm::SmallSetVector<BlockIndex, 4> reached;
      reach(piece, reached);
      blocks.emplace_back(pieces_[piece]).successors.clear();
      for (const BlockIndex successor : reached)
        if (pieces_[successor].instructionCount > 0)
          blocks.back().successors.push_back(places[successor]);
    }
    return blocks;
  }

private:
  BlockIndex newPiece(std::string name) {
    pieces_.push_back({std::move(name)});
    return static_cast<BlockIndex>(pieces_.size() - 1);
  }

  /// The successors, and through each that is empty its own.
  void reach(BlockIndex piece, llvm::SmallSetVector<BlockIndex, 4>& reached) const {
    for (const BlockIndex successor : pieces_[piece].successors)
      if (reached.insert(successor) && pieces_[successor].instructionCount == 0)
        reach(successor, reached);
  }

  /// Returns the piece after the op.
  BlockIndex addRegionsOf(Operation& op, BlockIndex before) {
    const std::string name = op.getName().getStringRef().str();
    SmallVector<SmallVector<BlockIndex>> exits;
    for (Region& region : op.getRegions())
      exits.push_back(
          add(region, "in " + name +
                          (op.getNumRegions() > 1 && !op.getRegion(1).empty()
                               ? " (" + std::to_string(region.getRegionNumber() + 1) + ')'
                               : "")));
    const BlockIndex after = newPiece("after " + name);

    auto branch = dyn_cast<RegionBranchOpInterface>(op);
    const auto join = [&](ArrayRef<BlockIndex> pieces, Region* from) {
      SmallVector<RegionSuccessor> successors;
      if (branch && verified_ && from)
        branch.getSuccessorRegions(*from, successors);
      else if (branch && verified_)
        branch.getSuccessorRegions(RegionBranchPoint::parent(), successors);
      else if (!from) // An op that does not say is taken to run one of its regions, once.
        for (Region& region : op.getRegions())
          successors.emplace_back(&region);
      for (const BlockIndex piece : pieces) {
        for (const RegionSuccessor& successor : successors)
          pieces_[piece].successors.push_back(
              successor.isParent() || successor.getSuccessor()->empty()
                  ? after
                  : entries_.at(&successor.getSuccessor()->front()));
        if (successors.empty())
          pieces_[piece].successors.push_back(after);
      }
    };
    join(before, nullptr);
    for (Region& region : op.getRegions())
      join(exits[region.getRegionNumber()], &region);
    return after;
  }

  const OpPositions& positions_;
  bool verified_;
  std::vector<trace::Block> pieces_;
  DenseMap<Block*, BlockIndex> entries_;
};

} // namespace

std::vector<trace::Block> flattenBlocks(Operation* function, const OpPositions& positions,
                                        bool verified) {
  Flattener flattener(positions, verified);
  for (Region& region : function->getRegions())
    flattener.add(region, "bb0");
  return flattener.finish();
}

} // namespace lanescope::engine

#include "core/engine/llvm/Definitions.h"

#include "core/text/References.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/xxhash.h>

namespace lanescope::engine {

using namespace llvm;

Shape::Shape(std::string_view text) {
  if (text.find('!') == std::string_view::npos) {
    hash = xxh3_64bits(StringRef(text));
    return;
  }
  std::string blanked;
  blanked.reserve(text.size());
  text::respellReferences(text, blanked,
                          [this](const text::Reference& reference, std::string& out) {
                            const bool node = reference.kind == text::Reference::Kind::Metadata;
                            if (node)
                              nodes.push_back(reference.id);
                            out += node ? "!" : reference.spelling;
                          });
  hash = xxh3_64bits(blanked);
}

void Definitions::begin(trace::StepIndex step, Depth depth) {
  step_ = step;
  depth_ = depth;
  ++look_;
  changed_ = stale_ = false;
}

bool Definitions::checkTypes() {
  stale_ = any_of(types_, [](const auto& entry) {
    return entry.first->getName() != entry.second.name ||
           entry.first->isOpaque() != entry.second.opaque;
  });
  if (stale_) {
    for (const auto& entry : types_)
      printer_.refOf(
          entry.first); // A type that lost its name must be known so before any is spelt.
    for (const auto& entry : types_)
      define(*entry.first);
    changed_ = true;
  }
  return stale_;
}

void Definitions::define(StructType& type) {
  types_[&type] = {type.getName().str(), type.isOpaque()};
  trace::Definition definition = printer_.define(type);
  definition.step = step_;
  writer_.add(std::move(definition));
}

std::vector<trace::DefinitionRef> Definitions::recordTypes(const Uses& uses) {
  std::vector<trace::DefinitionRef> order;
  for (const Uses::TypeOrNode use : uses.typeOrder)
    order.push_back(printer_.refOf(use));
  for (const Uses::TypeOrNode use : uses.typeOrder)
    if (auto* type = dyn_cast<StructType*>(use); type && !types_.contains(type))
      define(*type);
  return order;
}

std::vector<trace::DefinitionRef> Definitions::record(const Uses& uses) {
  check(uses.nodes.getArrayRef());
  return recordTypes(uses);
}

void Definitions::check(ArrayRef<const MDNode*> roots) {
  SmallVector<const MDNode*> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const MDNode& node = *pending.pop_back_val();
    Node& known = nodes_[printer_.refOf(&node).id];
    if (std::exchange(known.lastLook, look_) == look_)
      continue;
    const Fingerprint now = fingerprint(node);
    if (std::exchange(known.fingerprint, now) != now || stale_)
      define(node, known);
    else if (depth_ == Depth::Changed)
      continue;
    for (const MDOperand& operand : reverse(node.operands()))
      if (const auto* child = dyn_cast_if_present<MDNode>(operand.get());
          child && !isa<DIExpression>(child))
        pending.push_back(child);
  }
}

void Definitions::define(const MDNode& node, Node& known) {
  const Uses uses = usesOf(node);
  trace::Definition definition{.ref = printer_.refOf(&node), .uses = recordTypes(uses)};
  definition.text = printer_.print(node, uses);
  Shape shape(definition.text);
  if (known.firstLook == 0)
    known.firstLook = look_;
  else if (shape.hash == known.shape.hash && shape.nodes == known.shape.nodes)
    return;
  else
    changed_ = true;
  known.shape = std::move(shape);
  definition.step = known.step = std::max(known.step, step_);
  writer_.add(std::move(definition));
}

bool Definitions::readTheSame(const Shape& before, const Shape& after) const {
  DenseMap<std::uint32_t, std::uint32_t> copyOf;
  DenseMap<std::uint32_t, std::uint32_t> originalOf;
  SmallVector<std::pair<const Shape*, const Shape*>> pending{{&before, &after}};
  while (!pending.empty()) {
    const auto [old, fresh] = pending.pop_back_val();
    if (old->hash != fresh->hash || old->nodes.size() != fresh->nodes.size())
      return false;
    for (const auto [original, copy] : zip(old->nodes, fresh->nodes)) {
      const auto [entry, firstTime] = copyOf.try_emplace(original, copy);
      if (entry->second != copy || originalOf.try_emplace(copy, original).first->second != original)
        return false;
      if (!firstTime || original == copy)
        continue;
      if (nodes_.at(copy).firstLook != look_)
        return false;
      pending.emplace_back(&nodes_.at(original).shape, &nodes_.at(copy).shape);
    }
  }
  return true;
}

} // namespace lanescope::engine

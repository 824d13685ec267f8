#include "core/engine/llvm/Printer.h"

#include "core/engine/llvm/internals/Members.h"
#include "core/text/References.h"

#include <llvm/IR/Instructions.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

constexpr StringLiteral unnamedPrefix = "lanescope.unnamed.";

std::string spellingOf(const Type& type, bool withBody) {
  std::string text;
  raw_string_ostream stream(text);
  type.print(stream, false, !withBody);
  return text;
}

trace::Attribute attributeFrom(Attribute attribute) {
  std::string text = attribute.getAsString();
  if (attribute.isStringAttribute())
    return {attribute.getKindAsString().str(), attribute.getValueAsString().str(), std::move(text)};
  const StringRef name = Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
  StringRef value = StringRef(text).substr(name.size()).ltrim();
  if (value.consume_front("("))
    value.consume_back(")");
  if (value.consume_front("\""))
    value.consume_back("\"");
  return {name.str(), value.str(), text};
}

/// The sets that print as `#N`, in printing order.
void addGroups(const BasicBlock& block, SmallVector<AttributeSet>& sets) {
  for (const Instruction& inst : block)
    if (const auto* call = dyn_cast<CallBase>(&inst))
      sets.push_back(call->getAttributes().getFnAttrs());
}

SmallVector<AttributeSet> groupsOf(const GlobalValue& global) {
  SmallVector<AttributeSet> sets;
  if (const auto* variable = dyn_cast<GlobalVariable>(&global))
    sets.push_back(variable->getAttributes());
  if (const auto* function = dyn_cast<Function>(&global)) {
    sets.push_back(function->getAttributes().getFnAttrs());
    for (const BasicBlock& block : *function)
      addGroups(block, sets);
  }
  return sets;
}

} // namespace

Printer::Printer(const Module& module, trace::Writer& writer, SymbolOf symbolOf)
    : module_(module), writer_(writer), symbolOf_(std::move(symbolOf)),
      empty_(new Module("", module.getContext())), slots_(empty_, false),
      metadataSlots_(&internals::metadataSlotsOf(slots_)),
      blank_(Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                              GlobalValue::ExternalLinkage, "",
                              new Module("", module.getContext()))) {}

std::string Printer::header() {
  empty_->setModuleIdentifier(module_.getModuleIdentifier());
  empty_->setSourceFileName(module_.getSourceFileName());
  empty_->setDataLayout(module_.getDataLayout());
  empty_->setTargetTriple(module_.getTargetTriple());
  empty_->setModuleInlineAsm(module_.getModuleInlineAsm());
  std::string text;
  raw_string_ostream stream(text);
  empty_->print(stream, nullptr);
  return text;
}

std::string Printer::printWith(const Uses& uses, GlobalValue* self,
                               function_ref<void(raw_ostream&)> print) {
  for (const MDNode* node : uses.nodes)
    metadataSlots_->createMetadataSlot(node);

  // Outside its module an unnamed global prints as <badref>, so it is lent a name.
  SmallVector<GlobalValue*> unnamed;
  const auto lendName = [&](const GlobalValue* global) {
    if (!global || global->hasName())
      return;
    const trace::SymbolId symbol = symbolOf_(*global);
    unnamed.push_back(const_cast<GlobalValue*>(global));
    unnamed.back()->setName(unnamedPrefix + Twine(symbol.value));
  };
  for_each(uses.globals, lendName);
  lendName(self);

  std::string text;
  raw_string_ostream stream(text);
  stream.SetBuffered();
  print(stream);
  stream.flush();

  for (GlobalValue* global : unnamed)
    global->setName("");
  if (!unnamed.empty())
    for (std::size_t at = 0; (at = text.find(unnamedPrefix, at)) != std::string::npos;)
      text.erase(at, unnamedPrefix.size());
  respellUnnamedTypes(text);
  return text;
}

void Printer::respellUnnamedTypes(std::string& text) const {
  if (unnamedTypes_.empty())
    return;
  constexpr std::string_view opening = "%\"type 0x";
  for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos; ++at) {
    const StringRef spelling = StringRef(text).slice(at, text.find('"', at + 2) + 1);
    if (const auto found = unnamedTypes_.find(spelling); found != unnamedTypes_.end())
      text.replace(at, spelling.size(), "%?" + std::to_string(found->second));
  }
}

std::string Printer::printAlone(GlobalValue& global, const Uses& uses,
                                SmallVector<AttributeSet> sets,
                                function_ref<void(raw_ostream&)> print) {
  std::string printed = printWith(uses, &global, [&](raw_ostream& stream) {
    Module* const home = global.getParent();
    internals::setParent(global, empty_);
    print(stream);
    internals::setParent(global, home);
  });
  erase_if(sets, [](AttributeSet set) { return !set.hasAttributes(); });
  if (sets.empty())
    return printed;

  const auto* nextSet = sets.begin();
  std::string text;
  text.reserve(printed.size() + sets.size() * 4 + 1);
  text::respellReferences(printed, text, [&](const text::Reference& reference, std::string& out) {
    if (reference.kind == text::Reference::Kind::AttributeSet && nextSet != sets.end())
      out += '#' + std::to_string(idOf(*nextSet++).value);
    else
      out += reference.spelling;
  });
  return text;
}

std::string Printer::printBlocks(Function& function, const Uses& uses,
                                 ArrayRef<const BasicBlock*> blocks) {
  SmallVector<AttributeSet> sets;
  for (const BasicBlock* block : blocks)
    addGroups(*block, sets);
  return printAlone(function, uses, std::move(sets), [&](raw_ostream& stream) {
    for (const Value* block : blocks) {
      block->print(stream, slots_);
      stream << BlockTexts::separator;
    }
    // The tracker keeps a function's numbers until it is shown another.
    slots_.incorporateFunction(*blank_);
  });
}

std::string Printer::print(GlobalValue& global, const Uses& uses, ArrayRef<Fingerprint> blocks) {
  auto* function = dyn_cast<Function>(&global);
  if (function)
    if (auto text = blocks_.reprint(*function, blocks, [&](ArrayRef<const BasicBlock*> changed) {
          return printBlocks(*function, uses, changed);
        }))
      return std::move(*text);

  std::string text = printAlone(global, uses, groupsOf(global), [&](raw_ostream& stream) {
    static_cast<const Value&>(global).print(stream, slots_);
  });
  if (!text.ends_with('\n'))
    text += '\n';
  if (function)
    blocks_.keep(*function, text);
  return text;
}

std::string Printer::print(const NamedMDNode& list) {
  return printWith(usesOf(list), nullptr, [&](raw_ostream& stream) { list.print(stream, slots_); });
}

std::string Printer::print(const MDNode& node, const Uses& uses) {
  const std::string text =
      printWith(uses, nullptr, [&](raw_ostream& stream) { node.print(stream, slots_, empty_); });
  return StringRef(text).split(" = ").second.str();
}

trace::Definition Printer::define(StructType& type) {
  const std::string name = spellingOf(type, false);
  std::string body = spellingOf(type, true).substr(name.size() + StringRef(" = ").size());
  respellUnnamedTypes(body);
  return {.ref = refOf(&type), .name = type.hasName() ? name : "", .text = std::move(body)};
}

trace::AttributeSetId Printer::idOf(AttributeSet set) {
  if (!set.hasAttributes())
    return {};
  trace::AttributeSetId& id = attributeSets_[set];
  if (!id.valid()) {
    trace::AttributeSet described{.text = set.getAsString(true)};
    for (const Attribute attribute : set)
      described.attributes.push_back(attributeFrom(attribute));
    id = writer_.add(std::move(described));
  }
  return id;
}

trace::DefinitionRef Printer::refOf(Uses::TypeOrNode target) {
  if (const auto* node = dyn_cast<const MDNode*>(target)) {
    metadataSlots_->createMetadataSlot(node);
    return {trace::DefinitionRef::Kind::Metadata,
            static_cast<std::uint32_t>(metadataSlots_->getMetadataSlot(node))};
  }
  const auto* type = cast<StructType*>(target);
  const std::uint32_t id = types_.try_emplace(type, types_.size()).first->second;
  if (!type->hasName())
    unnamedTypes_[spellingOf(*type, false)] = id;
  return {trace::DefinitionRef::Kind::Type, id};
}

} // namespace lanescope::engine

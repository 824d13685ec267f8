#include "core/engine/llvm/Snapshots.h"

#include "core/engine/llvm/Structure.h"

#include <llvm/Support/xxhash.h>

namespace lanescope::engine {

using namespace llvm;

Snapshots::Snapshots(const Module& module, trace::Writer& writer, Transcript& transcript,
                     std::unique_ptr<TargetMachine> machine, const SymbolOf& symbolOf)
    : writer_(writer), symbolOf_(symbolOf), printer_(module, writer, symbolOf),
      definitions_(printer_, writer), analyses_(std::move(machine), transcript) {}

Snapshot Snapshots::store(trace::Body body, ArrayRef<trace::SymbolId> used,
                          function_ref<trace::Version(trace::Body&)> describe) {
  Shape shape(body.text);
  shape.hash ^= xxh3_64bits(body.comdat);
  hash_code context = hash_combine_range(shape.nodes);
  for (const trace::SymbolId symbol : used)
    context = hash_combine(context, symbol.value);
  for (const trace::DefinitionRef use : body.typeUses)
    context = hash_combine(context, use.id);

  trace::VersionId& id = versions_[{shape.hash, context}];
  if (!id.valid()) {
    trace::Version version = describe(body);
    version.body = writer_.attach(std::move(body));
    id = writer_.add(std::move(version));
  }
  return {id, std::move(shape)};
}

Snapshot Snapshots::ofHeader() {
  return store({.text = printer_.header()}, {},
               [](trace::Body&) { return trace::Version{.kind = trace::SymbolKind::Header}; });
}

Snapshot Snapshots::of(const NamedMDNode& list) {
  trace::Body body{.typeUses = definitions_.record(usesOf(list))};
  body.text = printer_.print(list);
  return store(std::move(body), {}, [&](trace::Body&) {
    return trace::Version{.kind = trace::SymbolKind::NamedMetadata, .name = list.getName().str()};
  });
}

Snapshot Snapshots::of(GlobalValue& global, const Uses& uses) {
  trace::Body printed{.typeUses = definitions_.record(uses)};
  printed.text = printer_.print(global, uses);
  if (const auto* object = dyn_cast<GlobalObject>(&global); object && object->hasComdat()) {
    raw_string_ostream stream(printed.comdat);
    object->getComdat()->print(stream);
  }
  SmallVector<trace::SymbolId> used;
  for (const GlobalValue* each : uses.globals)
    used.push_back(symbolOf_(*each));

  return store(std::move(printed), used, [&](trace::Body& body) {
    trace::Version version = summarise(global, uses, printer_, symbolOf_);
    if (auto* function = dyn_cast<Function>(&global)) {
      describeBody(*function, body, printer_, symbolOf_);
      if (!function->isIntrinsic())
        analyses_.run(*function, body, version);
      sumUp(*function, body, version);
    }
    return version;
  });
}

} // namespace lanescope::engine

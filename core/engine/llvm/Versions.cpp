#include "core/engine/llvm/Versions.h"

#include "core/engine/llvm/Structure.h"
#include "core/trace/Codec.h"
#include "core/trace/Draft.h"

#include <llvm/Support/xxhash.h>

namespace lanescope::engine {

using namespace llvm;

Versions::Versions(const Module& module, trace::Writer& writer, Transcript& transcript,
                   std::unique_ptr<TargetMachine> machine, const SymbolOf& symbolOf)
    : writer_(writer), symbolOf_(symbolOf), printer_(module, writer, symbolOf),
      definitions_(printer_, writer), analyses_(std::move(machine), transcript) {}

StoredVersion Versions::store(trace::Body body, ArrayRef<trace::SymbolId> used,
                              function_ref<trace::Version(trace::Body&)> describe, Detail detail) {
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
    const trace::BlobId blob =
        detail == Detail::Draft ? attachDraft(std::move(body)) : writer_.attach(std::move(body));
    version.body = blob;
    id = writer_.add(version);
    if (version.kind == trace::SymbolKind::Function)
      functions_[id] = std::move(version);
    if (detail == Detail::Draft)
      drafts_[id.value] = blob;
  } else if (detail == Detail::Whole && drafts_.contains(id.value)) {
    trace::Version version = describe(body);
    version.body = drafts_.at(id.value);
    drafts_.erase(id.value);
    writer_.add(trace::makeFact({.version = id}, trace::analysedBody, body));
    writer_.add(trace::Reanalysis{id, version});
    functions_[id] = std::move(version);
  }
  return {id, std::move(shape), drafts_.contains(id.value)};
}

trace::BlobId Versions::attachDraft(trace::Body body) {
  trace::spliceOnto(body, base_, baseText_);
  if (body.splice.base.valid())
    return writer_.attach(std::move(body));
  baseText_ = body.text;
  return base_ = writer_.attach(std::move(body));
}

StoredVersion Versions::ofHeader() {
  return store({.text = printer_.header()}, {},
               [](trace::Body&) { return trace::Version{.kind = trace::SymbolKind::Header}; });
}

StoredVersion Versions::of(const NamedMDNode& list) {
  trace::Body body{.typeUses = definitions_.record(usesOf(list))};
  body.text = printer_.print(list);
  return store(std::move(body), {}, [&](trace::Body&) {
    return trace::Version{.kind = trace::SymbolKind::NamedMetadata, .name = list.getName().str()};
  });
}

StoredVersion Versions::of(GlobalValue& global, const Uses& uses, ArrayRef<Fingerprint> blocks,
                           Detail detail) {
  trace::Body printed{.typeUses = definitions_.record(uses)};
  printed.text = printer_.print(global, uses, blocks);
  if (const auto* object = dyn_cast<GlobalObject>(&global); object && object->hasComdat()) {
    raw_string_ostream stream(printed.comdat);
    object->getComdat()->print(stream);
  }
  SmallVector<trace::SymbolId> used;
  for (const GlobalValue* each : uses.globals)
    used.push_back(symbolOf_(*each));

  return store(
      std::move(printed), used,
      [&](trace::Body& body) {
        trace::Version version = summarise(global, uses, printer_, symbolOf_);
        if (detail == Detail::Draft) {
          describeDraft(cast<Function>(global), body, version, symbolOf_);
        } else if (auto* function = dyn_cast<Function>(&global)) {
          describeBody(*function, body, printer_, symbolOf_);
          if (!function->isIntrinsic())
            analyses_.run(*function, body, version);
          sumUp(*function, body, version);
        }
        return version;
      },
      detail);
}

} // namespace lanescope::engine

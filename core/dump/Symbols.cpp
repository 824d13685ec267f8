#include "core/dump/Symbols.h"

#include "core/text/Tokens.h"

#include <cxxabi.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace lanescope::dump {
using namespace trace;

Symbols::Entry& Symbols::operator[](const std::string& key) {
  const auto [entry, fresh] = entries_.try_emplace(key);
  if (fresh)
    entry->second.state = {
        .module = module,
        .symbol = writer.newSymbol(key.starts_with('@') ? text::unquoteName(key) : "")};
  return entry->second;
}

Symbols::Entry* Symbols::find(const std::string& key) {
  const auto found = entries_.find(key);
  return found == entries_.end() || !found->second.exists() ? nullptr : &found->second;
}

void Symbols::begin(StepIndex step) {
  step_ = step;
  changed_ = false;
}

void Symbols::publish(Entry& entry, bool visible) {
  const bool wasThere = lacksInput && !entry.state.step.valid();
  entry.state.step = wasThere ? StepIndex(0) : step_;
  entry.state.visible = visible;
  changed_ = changed_ || (entry.state.visible && !wasThere);
  writer.add(entry.state);
}

void Symbols::update(Entry& entry, Version version, Body body, bool visible,
                     std::vector<InstructionId> ids) {
  // Nothing follows assembly, so nothing is matched with it.
  Outline outline = body.language == Language::Asm && !ids.empty() ? Outline() : Outline(body);
  if (ids.size() != body.instructions.size()) {
    std::vector<text::Pair> pairs;
    if (entry.version.language == body.language)
      pairs = rehearsal && body.language == Language::Llvm
                  ? rehearsal->match(version.name, entry.outline, outline)
                  : match(entry.outline, outline);
    ids.assign(body.instructions.size(), {});
    for (const auto& [old, now] : pairs)
      ids[now] = entry.ids.at(old);
    for (InstructionId& id : ids)
      id = id.valid() ? id : writer.newInstruction();
  }
  entry.outline = std::move(outline);
  entry.ids = std::move(ids);
  entry.text = body.text;
  version.language = body.language;
  version.totals = {.instructions = std::ssize(body.instructions)};
  version.peak = peakOf(body);
  version.body = writer.attach(std::move(body));
  entry.version = version;
  entry.state.version = writer.add(std::move(version));
  entry.state.identities = entry.ids.empty() ? BlobId() : writer.attach(entry.ids);
  publish(entry, visible);
}

void Symbols::place(Entry& entry, std::uint64_t rank) {
  if (std::exchange(entry.state.rank, rank) != rank && entry.exists())
    publish(entry, false);
}

void Symbols::remove(Entry& entry) {
  if (!entry.exists())
    return;
  entry = {{.step = step_, .module = module, .symbol = entry.state.symbol}};
  publish(entry, true);
}

AttributeSetId Symbols::intern(const AttributeSet& set) {
  if (set.text.empty())
    return {};
  const auto [entry, fresh] = attributeIds_.try_emplace(set.text);
  if (fresh)
    attributeSets_[entry->second = writer.add(set)] = set;
  return entry->second;
}

const AttributeSet& Symbols::attributes(AttributeSetId id) {
  return attributeSets_[id];
}

std::string demangle(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return plain ? plain.get() : "";
}

} // namespace lanescope::dump

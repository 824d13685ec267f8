#include "core/explain/Program.h"

#include "core/work/Stop.h"

#include <algorithm>
#include <set>

namespace lanescope::explain {

using namespace trace;

std::optional<std::string> Member::valueOf(std::string_view attribute) const {
  const Attribute* found = attributes->find(attribute);
  return found ? std::optional(found->value) : std::nullopt;
}

const Trait* Member::trait(Trait::Kind kind) const {
  const auto found = std::ranges::find(version().traits, kind, &Trait::kind);
  return found == version().traits.end() ? nullptr : &*found;
}

bool Member::isEntry() const {
  return version().role == Role::Kernel ||
         (version().role == Role::Shader && !version().convention.starts_with("amdgpu_cs_chain") &&
          !version().convention.starts_with("amdgpu_gfx"));
}

Program::Program(const Trace& trace, StepIndex step)
    : step_(step), module_(trace.module(trace.step(step).module)), graph_(trace, step),
      members_(graph_.functions().size()) {
  for (FunctionIndex index = 0; const FunctionFacts& facts : graph_.functions()) {
    Member& member = members_[index];
    member.facts = &facts;
    member.attributes = &trace.attributes(facts.version->attributes);
    for (const Call& call : facts.version->calls)
      if (const auto callee = indexOf(call.callee)) {
        member.callees.push_back(*callee);
        members_[*callee].callers.push_back(index);
      }
    member.directCallees = member.callees.size();
    for (const Trait& trait : facts.version->traits)
      if (const auto callee = indexOf(trait.callee);
          callee && trait.kind == Trait::Kind::Callback &&
          std::ranges::count(member.callees, *callee) == 0) {
        member.callees.push_back(*callee);
        members_[*callee].callers.push_back(index);
      }
    member.knownCallees = member.callees.size();
    resolve(trace, member);
    ++index;
  }
  markEscapes(trace);
  markDead();
}

std::optional<FunctionIndex> Program::indexOf(SymbolId symbol) const {
  const FunctionFacts* facts = graph_.find(symbol);
  return facts ? std::optional(static_cast<FunctionIndex>(facts - graph_.functions().data()))
               : std::nullopt;
}

void Program::resolve(const Trace& trace, Member& member) const {
  work::checkStop();
  std::vector<InstructionId> ids;
  std::set<FunctionIndex> known;
  for (const Trait& trait : member.version().traits) {
    const bool call = trait.kind == Trait::Kind::IndirectCall;
    if (!call && trait.kind != Trait::Kind::ImplicitArgumentPointer)
      continue;
    if (ids.empty()) {
      ids = trace.identities(*trace.stateAt(member.facts->symbol, step_));
      known.insert(member.callees.begin(), member.callees.end());
    }
    const Resolution* resolution = trace.resolutionAt(ids.at(trait.instruction), step_);
    (call ? member.indirectCalls : member.implicitArgumentPointers)
        .push_back({trait.instruction, resolution});
    for (std::size_t i = 0; resolution && i < resolution->callees.size(); ++i)
      if (const auto callee = indexOf(resolution->callees[i]);
          callee && known.insert(*callee).second)
        member.callees.push_back(*callee);
  }
}

void Program::markEscapes(const Trace& trace) {
  for (std::size_t holder = 0; holder < trace.symbolCount(); ++holder)
    if (const Version* version = trace.versionAt(SymbolId(holder), step_))
      for (const SymbolId taken : version->takesAddressOf)
        if (const auto index = indexOf(taken);
            index && std::ranges::none_of(version->traits, [&](const Trait& trait) {
              return trait.kind == Trait::Kind::Callback && trait.callee == taken &&
                     trait.amount == 0;
            }))
          members_[*index].escapes = true;
}

void Program::markDead() {
  std::vector<FunctionIndex> live;
  for (FunctionIndex index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    member.dead = !member.version().externallyVisible && !member.escapes;
    if (!member.dead)
      live.push_back(index);
  }
  while (!live.empty()) {
    const Member& caller = members_[live.back()];
    live.pop_back();
    for (const FunctionIndex callee : caller.callees)
      if (members_[callee].dead) {
        members_[callee].dead = false;
        live.push_back(callee);
      }
  }
}

} // namespace lanescope::explain

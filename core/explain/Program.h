// A module at one step, as an interprocedural pass sees it: functions, who calls whom, and what
// LLVM could work out about indirect calls.
#pragma once

#include "core/explain/CallGraph.h"

namespace lanescope::explain {

using FunctionIndex = std::uint32_t;

/// An instruction with what LLVM resolved of it; null where LLVM was not asked.
struct ResolvedSite {
  std::uint32_t instruction = 0;
  const trace::Resolution* resolution = nullptr;
};

struct Member {
  const trace::Version& version() const { return *facts->version; }
  bool has(std::string_view attribute) const { return attributes->find(attribute) != nullptr; }
  std::optional<std::string> valueOf(std::string_view attribute) const;
  const trace::Trait* trait(trace::Trait::Kind kind) const;
  bool isIntrinsic() const { return version().role == trace::Role::Intrinsic; }
  /// A kernel or a shader stage: the hardware calls it.
  bool isEntry() const;
  /// Interprocedural passes do not touch these.
  bool isSkipped() const { return has("optnone") || has("naked"); }

  const FunctionFacts* facts = nullptr;
  const trace::AttributeSet* attributes = nullptr;
  std::vector<FunctionIndex> callers;
  /// The functions called directly, then those handed over as callbacks, then those that indirect
  /// calls were resolved to.
  std::vector<FunctionIndex> callees;
  std::size_t directCallees = 0;
  /// With the callbacks, which the Attributor takes for calls too.
  std::size_t knownCallees = 0;
  /// Its address is taken, and not only to hand it over as a callback.
  bool escapes = false;
  std::vector<ResolvedSite> indirectCalls;
  std::vector<ResolvedSite> implicitArgumentPointers;
  /// Internal, and reached from nothing that lives.
  bool dead = false;
};

/// Points into the trace, so it must not be kept while that grows.
class Program {
public:
  Program(const trace::Trace& trace, trace::StepIndex step);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  trace::StepIndex step() const { return step_; }
  const trace::Module& module() const { return module_; }
  const std::vector<Member>& members() const { return members_; }
  const Member& operator[](FunctionIndex index) const { return members_.at(index); }
  std::optional<FunctionIndex> indexOf(trace::SymbolId symbol) const;

private:
  void resolve(const trace::Trace& trace, Member& member) const;
  void markEscapes(const trace::Trace& trace);
  void markDead();

  trace::StepIndex step_;
  trace::Module module_;
  CallGraph graph_;
  std::vector<Member> members_;
};

} // namespace lanescope::explain

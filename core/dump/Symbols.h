// The symbols of a module that is known only by its text, and their changes as a trace has them.
// With no handle on an instruction, its identity is inferred by matching one text with the next.
#pragma once

#include "core/dump/Matching.h"
#include "core/trace/Writer.h"

#include <map>
#include <memory>

namespace lanescope::dump {

class Symbols {
public:
  struct Entry {
    bool exists() const { return state.version.valid(); }

    trace::Change state;
    trace::Version version;
    /// As the trace stores it.
    std::string text;
    std::vector<trace::InstructionId> ids;
    Outline outline;
    /// In the module dump that is being read.
    bool seen = false;
  };

  Symbols(trace::Writer& writer, trace::ModuleId module) : writer(writer), module(module) {}

  /// Makes it if it is new.
  Entry& operator[](const std::string& key);
  Entry* find(const std::string& key);
  std::map<std::string, Entry>& all() { return entries_; }

  /// The changes that follow belong to this step.
  void begin(trace::StepIndex step);
  trace::StepIndex step() const { return step_; }
  /// Whether any since begin() shows.
  bool changed() const { return changed_; }

  /// `ids`, if there are as many as instructions, are taken in place of inferred ones.
  void update(Entry& entry, trace::Version version, trace::Body body, bool visible,
              std::vector<trace::InstructionId> ids = {});
  /// Records a new place in the module's order, if it is one.
  void place(Entry& entry, std::uint64_t rank);
  void remove(Entry& entry);
  trace::AttributeSetId intern(const trace::AttributeSet& set);
  /// Of an id that intern() gave; otherwise the empty set.
  const trace::AttributeSet& attributes(trace::AttributeSetId id);

  trace::Writer& writer;
  const trace::ModuleId module;
  /// While set, a symbol that is seen for the first time is taken to have been so in the input.
  bool lacksInput = false;
  /// May be null.
  std::shared_ptr<Rehearsal> rehearsal;

private:
  void publish(Entry& entry, bool visible);

  std::map<std::string, Entry> entries_;
  std::map<std::string, trace::AttributeSetId> attributeIds_;
  std::map<trace::AttributeSetId, trace::AttributeSet> attributeSets_;
  trace::StepIndex step_;
  bool changed_ = false;
};

/// Empty unless the name is mangled.
std::string demangle(const std::string& name);
} // namespace lanescope::dump

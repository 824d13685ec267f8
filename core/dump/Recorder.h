// Makes the steps of a trace out of a tool's dumps.
//
// Some passes cannot show what they did: a region or loop pass prints only its blocks, and one that
// deletes its loop prints nothing. The next dump that comes before a pass, or the tool's result,
// shows it for them. A log may have no such dump; there the blocks tell which passes changed the
// code.
#pragma once

#include "core/dump/BlockShapes.h"
#include "core/dump/LlvmModule.h"
#include "core/dump/Machine.h"
#include "core/dump/Reader.h"

#include <memory>

namespace lanescope::dump {

class Recorder {
public:
  struct Options {
    trace::Module module;
    Compiler compiler;
    bool isLog = false;
    std::shared_ptr<Rehearsal> rehearsal;
  };

  Recorder(trace::Writer& writer, Options options);

  /// Dumps that come before a pass build up the input, until the first step.
  void feed(std::string_view bytes) { reader_.feed(bytes); }
  /// The same, for text that has no header.
  void setState(trace::Language language, std::string text);
  /// At the end of a tool's output. Throws DumpError, as feed() does.
  void flush();
  /// The steps that follow are those of code generation.
  void enterBackEnd() { backEnd_ = true; }
  void addAssembly(std::string_view text);

  /// A step that is a whole module as some compiler saved it. `file` is its name, if it has one.
  void addSaved(const std::string& stage, const std::string& file, trace::Language language,
                std::string text);

  bool hasModule() const { return symbols_ != nullptr; }
  bool sawCode() const { return hasModule() && !symbols_->all().empty(); }
  trace::ModuleId module() const { return symbols_->module; }
  /// What the tool said since its last step that went well, after the errors that it said before.
  std::string takeChatter();

private:
  void take(Dump dump);
  void hear(std::string_view line);
  void open(const Dump& dump);
  /// Returns the name of the one function or op in it, if it has one.
  std::string read(Dump& dump, trace::StepIndex step);
  void takeBlocks(const Dump& dump);
  /// Whether a block differs from those of the function, and of the dumps of blocks since.
  bool showsNews(const Dump& dump);
  /// Of a dump that is the first to show the whole of what such passes did. Returns whose it is.
  trace::StepIndex settleDebt(const Dump& dump);
  void addInput();
  void addStep(const Header& header, const std::string& subject, trace::Language language,
               bool changed);
  void addHeld(const std::string& subject);
  trace::Unit unitOf(const std::string& name, trace::Language language);

  trace::Writer& writer_;
  Options options_;
  Reader reader_;
  std::unique_ptr<Symbols> symbols_;
  std::unique_ptr<LlvmModule> llvm_;
  trace::Language language_ = trace::Language::Llvm;
  bool hasInput_ = false;
  bool backEnd_ = false;
  std::string lastModule_;
  UnnamedTurns unnamed_;
  std::size_t checkpointBudget_ = std::size_t{256} << 20;
  std::string chatter_;
  /// llc reports an error, goes on, and fails only at its end.
  std::string earlierErrors_;
  /// A pass that printed only blocks or, in a log of dumps before passes, has printed nothing yet.
  std::optional<Header> held_;
  bool heldChanged_ = false;
  /// The blocks of the held pass, if they are all that a log has of its change.
  std::string heldBlocks_;
  BlockShapes shapes_;
  /// Whether a step is known to have made a change that no dump has yet shown in full.
  bool owed_ = false;
  bool warnedOfBlocks_ = false;
  bool sawAfter_ = false;
  /// The step that a change goes to which no pass has shown as its own.
  trace::StepIndex suspect_;

  trace::GroupId group_;
  trace::SymbolId grouped_;
};

} // namespace lanescope::dump

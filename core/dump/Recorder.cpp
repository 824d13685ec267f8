#include "core/dump/Recorder.h"

#include "core/dump/MlirModule.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <utility>

namespace lanescope::dump {
namespace {

using namespace trace;
using Extent = Dump::Extent;

/// Managers, and what the drivers put between passes, are not steps.
bool isStep(const Header& header) {
  constexpr std::array<std::string_view, 8> parts{
      "PassManager",    "PassAdaptor",     "RepeatedPass",   "ModuleInlinerWrapperPass",
      "DummyCGSCCPass", "Module Verifier", "LCSSA Verifier", "VerifierPass"};
  return header.kind != Header::Kind::Ignored && !header.passClass.empty() &&
         std::ranges::none_of(parts, [&](std::string_view part) {
           return header.passClass.find(part) != std::string::npos;
         });
}

constexpr std::size_t mostHeld = std::size_t{16} << 20;

bool isError(std::string_view line) {
  return line.starts_with("error: ") || line.find(": error: ") != std::string_view::npos;
}

} // namespace

Recorder::Recorder(Writer& writer, Options options)
    : writer_(writer), options_(std::move(options)),
      reader_([this](Dump dump) { take(std::move(dump)); },
              [this](std::string_view line) { hear(line); }, options_.isLog) {}

void Recorder::hear(std::string_view line) {

  if (chatter_.size() < mostHeld && !(chatter_.empty() && line.empty()))
    chatter_.append(line).push_back('\n');
}

std::string Recorder::takeChatter() {
  return std::exchange(earlierErrors_, {}) + std::exchange(chatter_, {});
}

void Recorder::open(const Dump& dump) {
  language_ = dump.language;
  if (options_.module.triple.empty())
    options_.module.triple = tripleIn(dump.text);
  symbols_ = std::make_unique<Symbols>(writer_, writer_.add(options_.module));
  llvm_ = std::make_unique<LlvmModule>(*symbols_, options_.compiler, options_.module.triple);
  symbols_->lacksInput = options_.isLog;
  symbols_->rehearsal = options_.rehearsal;
  if (options_.isLog && dump.header.kind == Header::Kind::After)
    writer_.add(Diagnostic{Severity::Warning,
                           "The log has no dump of the input. Step 0 shows each function as it is "
                           "first dumped, so what the first pass did to it is not known"});
}

std::string Recorder::read(Dump& dump, StepIndex step) {
  symbols_->begin(step);
  if (dump.extent < Extent::Functions)
    return "";
  if (dump.language == Language::Mir)
    return readMachineFunction(dump.text, *symbols_, dump.header.passClass, unnamed_);
  while (dump.text.ends_with("\n\n"))
    dump.text.pop_back();
  if (dump.text == lastModule_)
    return "";
  std::string subject;
  if (dump.language == Language::Mlir)
    subject = readMlir(dump.text, *symbols_);
  else if (dump.extent == Extent::Module)
    llvm_->readModule(dump.text);
  else
    llvm_->readFunctions(dump.text);
  if (const std::size_t at = dump.text.find('@'); dump.language == Language::Llvm &&
                                                  dump.extent == Extent::Functions &&
                                                  at != std::string::npos)
    subject = text::unquoteName(dump.text.substr(at, dump.text.find('(', at) - at));

  const bool whole =
      dump.language == Language::Mlir ? subject == "module" : dump.extent == Extent::Module;
  symbols_->lacksInput = symbols_->lacksInput && !whole;
  const bool kept = whole && dump.text.size() <= checkpointBudget_;
  checkpointBudget_ -= kept ? dump.text.size() : 0;
  if (whole || symbols_->changed())
    writer_.add(Checkpoint{
        step,
        kept ? writer_.attach(dump.text + (dump.language == Language::Mlir ? "\n" : "")) : BlobId(),
        dump.language});
  lastModule_ = whole ? std::move(dump.text) : "";
  return subject;
}

void Recorder::setState(Language language, std::string text) {
  take({.extent = Extent::Module, .language = language, .text = std::move(text)});
}

void Recorder::addInput() {
  if (std::exchange(hasInput_, true))
    return;
  suspect_ = writer_.add(Step{.pass = writer_.intern("input"),
                              .passClass = writer_.intern(""),
                              .unit = {.name = writer_.intern("module")},
                              .module = module(),
                              .language = language_,
                              .inferred = true});
}

Unit Recorder::unitOf(const std::string& name, Language language) {
  constexpr std::string_view inFunction = " in function ";
  const std::size_t holder = name.starts_with("loop ") ? name.find(inFunction) : std::string::npos;
  const bool scc = name.starts_with('(') && name.ends_with(')');
  const std::string function = holder != std::string::npos ? name.substr(holder + inFunction.size())
                               : scc                       ? name.substr(1, name.size() - 2)
                                                           : name;
  const Symbols::Entry* entry =
      name == "module" ? nullptr : symbols_->find(keyOfFunction(function, *symbols_));
  for (const auto& [key, each] : symbols_->all())
    if (entry || language != Language::Mlir)
      break;
    else if (each.exists() && key.ends_with("::" + name))
      entry = &each;
  const bool isFunction = entry && entry->version.kind == SymbolKind::Function;
  return {name == "module"                           ? UnitKind::Module
          : holder != std::string::npos              ? UnitKind::Loop
          : scc                                      ? UnitKind::Scc
          : isFunction || language != Language::Mlir ? UnitKind::Function
                                                     : UnitKind::Op,
          writer_.intern(name), isFunction ? entry->state.symbol : SymbolId()};
}

void Recorder::addStep(const Header& header, const std::string& subject, Language language,
                       bool changed) {
  const std::string name = !header.pass.empty() ? header.pass
                           : options_.compiler.nameOf
                               ? options_.compiler.nameOf(header.passClass, options_.module.triple)
                               : header.passClass;
  const Unit unit = unitOf(!header.unit.empty() ? header.unit
                           : subject.empty()    ? "module"
                                                : subject,
                           language);
  if (std::exchange(grouped_, unit.function) != unit.function && unit.function.valid())
    group_ = writer_.add(Group{{UnitKind::Function, unit.name, unit.function}});
  // What a pass says as it fails is the run's error, and not its output.
  if (!chatter_.empty() && !header.failed) {
    for (const std::string_view line : text::splitLines(chatter_))
      if (isError(line) && earlierErrors_.size() < mostHeld)
        earlierErrors_.append(line).push_back('\n');
    writer_.add(Note{.step = writer_.nextStep(), .text = std::exchange(chatter_, {})});
  }
  const StepIndex index = writer_.add(Step{.pass = writer_.intern(name),
                                           .passClass = writer_.intern(header.passClass),
                                           .unit = unit,
                                           .parent = unit.function.valid() ? group_ : GroupId(),
                                           .module = module(),
                                           .language = language,
                                           .changed = changed,
                                           .failed = header.failed,
                                           .inferred = true,
                                           .backEnd = backEnd_});
  suspect_ =
      changed || header.kind == Header::Kind::Invalidated || !suspect_.valid() ? index : suspect_;
}

void Recorder::addHeld(const std::string& subject) {
  const auto held = std::exchange(held_, std::nullopt);
  if (!held)
    return;
  addInput();
  if (!heldBlocks_.empty())
    writer_.add(Note{.step = writer_.nextStep(), .text = std::exchange(heldBlocks_, {})});
  if (!owed_)
    suspect_ = {};
  owed_ = owed_ || heldChanged_;
  addStep(*held, subject, language_, std::exchange(heldChanged_, false));
}

bool Recorder::showsNews(const Dump& dump) {
  if (shapes_.empty()) {
    const SymbolId function =
        dump.header.unit.empty() ? grouped_ : unitOf(dump.header.unit, Language::Llvm).function;
    const auto known = std::ranges::find(
        symbols_->all(), function, [](const auto& entry) { return entry.second.state.symbol; });
    if (known == symbols_->all().end())
      return false;
    shapes_.learn(known->second.text);
  }
  return shapes_.learn(dump.text);
}

void Recorder::takeBlocks(const Dump& dump) {
  const Header& header = dump.header;
  if (header.kind == Header::Kind::Before) {
    if (options_.isLog && !sawAfter_) { // Each dump then shows what the pass before it did.
      heldChanged_ = showsNews(dump) && held_;
      addHeld("");
      held_ = header;
    }
    return;
  }
  // A legacy pass names no unit, and its runs on a function's regions make one step.
  if (held_ && (held_->passClass != header.passClass || !header.unit.empty()))
    addHeld("");
  held_ = header;
  if (options_.isLog && showsNews(dump)) {
    heldChanged_ = true;
    heldBlocks_ += dump.text;
  }
}

StepIndex Recorder::settleDebt(const Dump& dump) {
  if (!std::exchange(warnedOfBlocks_, true))
    writer_.add(Diagnostic{
        Severity::Warning,
        "The log has only the blocks of loop and region passes, so their changes and the next "
        "pass's show in one step. A log made with -print-module-scope has them apart"});
  const StepIndex step = shapes_.isOutdatedBy(dump.text) ? writer_.nextStep() : suspect_;
  writer_.add(Note{.step = step,
                   .kind = NoteKind::Analysis,
                   .name = "Merged",
                   .text = "This step shows all that changed between two dumps of the whole "
                           "function, by whichever of the passes between them."});
  return step;
}

void Recorder::take(Dump dump) {
  const Header& header = dump.header;
  if (!symbols_)
    open(dump);
  sawAfter_ = sawAfter_ || header.kind == Header::Kind::After;
  if (held_ && held_->kind == Header::Kind::Before && sawAfter_)
    held_.reset();
  if (dump.extent == Extent::Blocks)
    return takeBlocks(dump);
  const bool between = header.kind == Header::Kind::Before || !isStep(header);
  const std::size_t at = dump.text.find('@');
  addHeld(!header.unit.empty() || dump.extent != Extent::Functions || at == std::string::npos
              ? header.unit
              : dump.text.substr(at + 1, dump.text.find('(', at) - at - 1));
  if (!between)
    addInput();
  StepIndex step = between && hasInput_ ? suspect_ : writer_.nextStep();
  const bool shows = dump.extent >= Extent::Functions;
  if (shows && std::exchange(owed_, false) && !between && dump.language == Language::Llvm)
    step = settleDebt(dump);
  if (shows)
    shapes_ = {};
  const bool deletedLoop = options_.isLog && !shows && header.kind == Header::Kind::Invalidated &&
                           header.unit.starts_with("loop ") && !between;
  owed_ = owed_ || deletedLoop;
  const std::string subject = read(dump, step);
  if (!between)
    addStep(header, subject, dump.extent == Extent::Nothing ? language_ : dump.language,
            deletedLoop || (symbols_->changed() && step == writer_.nextStep()));
  else if (options_.isLog && !sawAfter_ && isStep(header))
    held_ = header;
}

void Recorder::flush() {
  reader_.finish();
  if (!symbols_)
    return;
  addHeld("");
  addInput();
}

void Recorder::addSaved(const std::string& stage, const std::string& file, Language language,
                        std::string text) {
  Dump dump{.extent = Extent::Module, .language = language, .text = std::move(text)};
  if (!symbols_)
    open(dump);
  hasInput_ = true;
  const StepIndex step = writer_.nextStep();
  if (language == Language::Asm) {
    symbols_->begin(step);
    readAssembly(dump.text, *symbols_, options_.compiler);
  } else {
    read(dump, step);
  }
  const bool first = step.value == 0;
  writer_.add(Step{.pass = writer_.intern(first ? "input" : stage),
                   .passClass = writer_.intern(""),
                   .unit = {.name = writer_.intern(file.empty() ? "module" : file)},
                   .module = module(),
                   .language = language,
                   .changed = !first && symbols_->changed(),
                   .inferred = true,
                   .backEnd = !first && language == Language::Asm});
}

void Recorder::addAssembly(std::string_view text) {
  if (!symbols_)
    open({.language = Language::Asm});
  hasInput_ = true;
  symbols_->begin(writer_.nextStep());
  readAssembly(text, *symbols_, options_.compiler);
  writer_.add(Step{.pass = writer_.intern("codegen"),
                   .passClass = writer_.intern("AsmPrinter"),
                   .unit = {.name = writer_.intern("module")},

                   .module = module(),
                   .language = Language::Asm,
                   .changed = true,
                   .inferred = true,
                   .backEnd = true});
}

} // namespace lanescope::dump

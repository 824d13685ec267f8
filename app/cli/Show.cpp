#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/ShowJson.h"
#include "app/cli/Terminal.h"
#include "core/explain/UsersCode.h"
#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"
#include "views/common/Text.h"
#include "views/listing/IrModel.h"

namespace lanescope::app {
namespace {

using namespace trace;
using views::IrModel;

void printFunction(const Trace& trace, StepIndex step, const explain::FunctionFacts& function,
                   const explain::DerivedFacts& derived) {
  const Version& version = *function.version;
  std::string facts = views::kindOf(version).toStdString();
  if (!version.declaration)
    facts += ", cluster dims " + function.clusterDims.spelling();
  for (const auto& [applies, word] : {std::pair(function.convergent, "convergent"),
                                      {function.addressTaken, "address taken"},
                                      {function.recursive, "recursive"}})
    facts += applies ? std::string(", ") + word : "";
  if (!version.resources.empty())
    facts += ", " + views::describeResources(version).toStdString();
  print('\n' + inked(Ink::Bold, '@' + text::printable(function.name)) + "  " + facts + '\n');

  // The same cells as the window shows.
  IrModel model;
  model.load(trace, {step, function.symbol}, &derived);
  std::vector<int> columns;
  for (int column = IrModel::column(views::Side::After, 0); column < model.columnCount(); ++column)
    if (IrModel::factsOf(column) && model.shows(column))
      columns.push_back(column);
  constexpr int width = 5;
  if (!columns.empty() && !version.declaration) {
    for (const int column : columns)
      print(inked(Ink::Dim, padded(IrModel::factsOf(column)->heading().toStdString(), width)));
    print(version.language == Language::Mlir ? inked(Ink::Dim, "  derived from LLVM IR") + '\n'
                                             : "\n");
  }
  bool marked = false;
  for (int row = 0; row < model.rowCount(); ++row) {
    const diff::Line* line = model.line(row, views::Side::After);
    if (!line || line->text.empty())
      continue;
    marked = marked || line->onlyCaution;
    for (const int column : columns) {
      const views::Column& shown = *IrModel::factsOf(column);
      const views::Cell cell = model.cell(model.index(row, column));
      const Ink ink = shown.warns(cell)         ? Ink::Red
                      : column == facts.front() ? Ink::Dim
                                                : Ink::Plain;
      print(inked(ink, padded(shown.text(cell).toStdString(), width)));
    }
    print("  " + highlighted(line->text, line->language) +
          inked(Ink::Dim, model.remark(row, views::Side::After).toStdString()) + '\n');
  }
  if (marked)
    print(inked(Ink::Dim, "* Only LLVM's caution: no lane can differ here.") + '\n');
}

void printNotes(const Trace& trace, StepIndex step) {
  std::vector<Note> notes = trace.notes(step);
  std::erase_if(notes, [](const Note& note) { return note.kind == NoteKind::State; });
  if (!notes.empty())
    print('\n' + inked(Ink::Bold, "The step said:") + '\n');
  for (const Note& note : notes) {
    if (note.kind != NoteKind::Output)
      print(std::string(nameOf(note.kind)) +
            (note.location.empty() ? "" : " at " + text::printable(note.location)) + ": ");
    print(printableLines(note.text));
  }
}

} // namespace

ExitStatus runShow(const Options& options) {
  const Recording recording = record(options);
  const Trace& trace = *recording.trace;
  const StepIndex step = recording.step;
  const explain::CallGraph graph =
      step.valid() ? explain::CallGraph(trace, step) : explain::CallGraph();
  const std::set<SymbolId> folded = explain::foldedAt(trace, step);
  std::vector<explain::FunctionFacts> functions = graph.functions();
  std::erase_if(functions, [&](const explain::FunctionFacts& each) {
    return recording.function.valid() ? each.symbol != recording.function
                                      : folded.contains(each.symbol);
  });

  if (options.json) {
    printFunctionsAsJson(trace, step, functions);
  } else if (step.valid()) {
    const Step& shown = trace.step(step);
    print("step " + std::to_string(step.value) + ": " + trace.string(shown.pass) +
          (trace.isInput(step) ? "" : " on " + text::printable(trace.string(shown.unit.name))) +
          '\n');
    const explain::DerivedFacts derived(trace, step);
    for (const explain::FunctionFacts& function : functions)
      printFunction(trace, step, function, derived);
    if (!folded.empty() && !recording.function.valid())
      print('\n' +
            inked(Ink::Dim, views::counted(std::ssize(folded), "helper").toStdString() +
                                " folded away. --function shows one, and `ir` all") +
            '\n');
    printNotes(trace, step);
  }
  printTargetAdvice(recording, graph);
  return recording.status();
}

} // namespace lanescope::app

#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/ShowJson.h"
#include "app/cli/Terminal.h"
#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"
#include "views/ir/IrModel.h"
#include "views/shared/Text.h"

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
  const int last = IrModel::column(views::Side::After, IrModel::Text);
  const int first =
      model.hasFacts(views::Side::After) ? IrModel::column(views::Side::After, 0) : last;
  const int endOfFacts = model.shows(last - 1) ? last : std::min(first + 1, last);
  constexpr int width = 5;
  for (int column = first; column < endOfFacts && !version.declaration; ++column)
    print(
        inked(
            Ink::Dim,
            padded(
                model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().toStdString(),
                width)) +
        (column + 1 < endOfFacts              ? ""
         : version.language == Language::Mlir ? inked(Ink::Dim, "  derived from LLVM IR") + '\n'
                                              : "\n"));
  for (int row = 0; row < model.rowCount(); ++row) {
    const diff::Line* line = model.line(row, views::Side::After);
    if (!line || line->text.empty())
      continue;
    for (int column = first; column < endOfFacts; ++column) {
      const std::string cell = model.index(row, column).data().toString().toStdString();
      const Ink ink = column > first                              ? Ink::Plain
                      : line->uniformity == Uniformity::Divergent ? Ink::Red
                                                                  : Ink::Dim;
      print(inked(ink, padded(cell, width)));
    }
    print("  " + highlighted(line->text, line->language) +
          inked(Ink::Dim, model.remark(row, views::Side::After).toStdString()) + '\n');
  }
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
  std::span functions(graph.functions());
  if (recording.function.valid())
    functions = {graph.find(recording.function), 1};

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
    printNotes(trace, step);
  }
  printTargetAdvice(recording, graph);
  return recording.status();
}

} // namespace lanescope::app

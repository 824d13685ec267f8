#include "views/report/Report.h"

#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyValue.h"
#include "core/text/Names.h"
#include "core/work/Stop.h"
#include "views/calls/GraphScene.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/listing/IrDelegate.h"
#include "views/listing/Totals.h"
#include "views/report/Summary.h"
#include "views/waves/Figures.h"
#include "views/waves/LanesLook.h"
#include "views/waves/MemoryLook.h"

#include <QFile>
#include <QFileInfo>
#include <QXmlStreamWriter>
#include <span>

namespace lanescope::views {
namespace {

using namespace trace;
using Attributes = QList<std::pair<QString, QString>>;

constexpr std::int64_t mostSteps = 500;
constexpr std::int64_t mostFunctions = 12;
constexpr int mostRows = 400;
constexpr int rowsOfContext = 3;
/// Up to so many start open.
constexpr std::size_t fewSteps = 4;

/// All text goes through the XML writer, so none of it can become markup.
class Report {
public:
  explicit Report(const Cursor& source)
      : source_(source), only_(source.pinned() ? source.function() : SymbolId()) {
    cursor_.setDemangles(source.demangles());
    cursor_.setTrace(source.sharedTrace(), StepIndex(0));
    if (source.colouring().kind != Colouring::Kind::Difference && !source.colouring().measure)
      cursor_.setColouring(source.colouring());
    const Trace& trace = cursor_.trace();
    for (StepIndex step(0); step.value < trace.stepCount(); ++step.value)
      if (trace.isInput(step) || trace.step(step).failed ||
          (trace.step(step).changed &&
           (!only_.valid() ||
            trace.changedAt(explain::counterpartOf(trace, only_, trace.step(step).module), step))))
        steps_.push_back(step);
  }

  QByteArray write(const std::function<void(double)>& progress) {
    const Trace& trace = cursor_.trace();
    const QString title = QFileInfo(oneLine(trace.origin().inputName)).fileName();
    const std::int64_t leftOut = std::ssize(steps_) - mostSteps;
    steps_.resize(std::min<std::size_t>(steps_.size(), mostSteps));
    element("title", title + " — Lanescope");
    open("nav");
    element("a", "Summary", {{"href", "#summary"}});
    if (source_.runs().launch())
      element("a", "Simulated run", {{"href", "#run"}});
    for (const StepIndex step : steps_)
      element("a", headingOf(step), {{"href", "#s" + QString::number(step.value)}});
    xml_.writeEndElement();
    open("main");
    writeSummary(title);
    if (trace.origin().gpuSource) {
      openFolded("The source", false);
      element("pre", linesOf(trace.origin().inputText));
      xml_.writeEndElement();
    }
    if (const auto chosen = source_.runs()->chosen)
      writeRun(*source_.runs()->executions[chosen->run]);
    open("div", {{"class", steps_.size() > fewSteps ? "steps folded" : "steps"}});
    element("h2", "Step by step");
    element(
        "p",
        "The steps that changed " + (only_.valid() ? cursor_.nameOf(only_) : "the code") +
            ". Those that are open are printed." +
            (leftOut > 0 ? " The last " + counted(leftOut, "such step") + " are left out." : ""),
        {{"class", "dim"}});
    for (double done = 0; const StepIndex step : steps_) {
      work::checkStop();
      progress(done++ / static_cast<double>(steps_.size()));
      openFolded(headingOf(step), steps_.size() <= fewSteps || trace.step(step).failed);
      writeStep(step);
      xml_.writeEndElement();
    }
    xml_.writeEndElement();
    xml_.writeEndElement();
    QFile head(":/templates/report.html");
    return (head.open(QIODevice::ReadOnly) ? head.readAll() : QByteArray()) + page_ + '\n';
  }

private:
  static QString linesOf(const std::string& text) {
    QStringList lines;
    for (const QString& line : qt(text).remove('\r').replace('\t', "    ").split('\n'))
      lines << oneLine(line.toStdString());
    return lines.join('\n');
  }

  void open(const QString& name, const Attributes& attributes = {}) {
    xml_.writeStartElement(name);
    for (const auto& [key, value] : attributes)
      xml_.writeAttribute(key, value);
    xml_.writeCharacters(""); // HTML has no <td/>.
  }

  void element(const QString& name, const QString& text, const Attributes& attributes = {}) {
    open(name, attributes);
    xml_.writeCharacters(text);
    xml_.writeEndElement();
  }

  void openFolded(const QString& heading, bool isOpen) {
    open("details", isOpen ? Attributes{{"open", ""}} : Attributes());
    open("summary");
    element("h2", heading);
    xml_.writeEndElement();
  }

  void writeSummary(const QString& title) {
    constexpr std::size_t mostWarnings = 3;
    constexpr qsizetype longestLine = 300;
    const Trace& trace = cursor_.trace();
    open("header", {{"id", "summary"}});
    element("h1", title);
    element("pre", oneLine(trace.origin().command.substr(0, trace.origin().command.find('\n'))));
    element("p", oneLine(trace.compiler()) + ". " + counted(trace.lastStep().value, "step") + '.',
            {{"class", "dim"}});
    std::vector<std::string> warnings;
    std::ranges::transform(trace.diagnostics(), std::back_inserter(warnings), &Diagnostic::text);
    if (const auto chosen = source_.runs()->chosen) {
      const runs::Execution& execution = *source_.runs()->executions[chosen->run];
      const std::vector<launch::Finding> findings = execution.findings();
      element("p", "Simulated: " + counted(std::ssize(execution.launches), "launch") + ", " +
                       counted(std::ssize(findings), "finding") + '.');
      for (const launch::Finding& finding : findings)
        warnings.push_back(describe(finding));
    }
    for (const std::string& warning :
         std::span(warnings).first(std::min(warnings.size(), mostWarnings)))
      element("p", oneLine(warning.substr(0, warning.find('\n'))).left(longestLine),
              {{"class", "warning"}});
    const Summary summary = summarise(source_);
    for (const auto& [name, figures, keySteps] : summary.functions) {
      element("h3", name.left(longestLine));
      element("p", figures.join(" · "));
      for (const auto& [step, phrase] : keySteps) {
        open("li");
        element("a", headingOf(step).section(" on ", 0, 0),
                {{"href", "#s" + QString::number(step.value)}});
        xml_.writeCharacters(": " + phrase);
        xml_.writeEndElement();
      }
    }
    if (summary.leftOut > 0)
      element("p", "And " + counted(summary.leftOut, "more function") + '.', {{"class", "dim"}});
    xml_.writeEndElement();
    if (trace.diagnostics().empty())
      return;
    openFolded(counted(std::ssize(trace.diagnostics()), "diagnostic"), false);
    for (const Diagnostic& diagnostic : trace.diagnostics())
      element("pre", linesOf(diagnostic.text), {{"class", "warning"}});
    xml_.writeEndElement();
  }

  QString headingOf(StepIndex index) const {
    const Step& step = cursor_.trace().step(index);
    return QString::number(index.value) + ' ' + oneLine(cursor_.trace().string(step.pass)) +
           (step.unit.function.valid() ? " on " + cursor_.nameOf(step.unit.function) : "");
  }

  void writePicture(const Picture& picture, const QString& name) {
    xml_.writeEmptyElement("img");
    xml_.writeAttribute("alt", name);
    xml_.writeAttribute("src", "data:image/svg+xml;base64," + encode(picture, "svg").toBase64());
  }

  void writeRun(const runs::Execution& execution) {
    constexpr std::size_t mostLaunches = 50;
    constexpr std::size_t mostOutput = 4000;
    open("section", {{"id", "run"}});
    element("h2", "Simulated run, at step " + headingOf(execution.step));
    open("table", {{"class", "launches"}});
    open("tr");
    element("th", "Launch", {{"class", "code"}});
    for (const Figure& figure : figures())
      element("th", figure.name);
    xml_.writeEndElement();
    for (const runs::Launch& launch :
         std::span(execution.launches).first(std::min(execution.launches.size(), mostLaunches))) {
      open("tr");
      element("td", nameOfKernel(source_, launch.kernel) + ", " + describe(launch.shape),
              {{"class", "code"}});
      for (const Figure& figure : figures())
        element("td", figure.spell(launch));
      xml_.writeEndElement();
    }
    xml_.writeEndElement();
    if (execution.launches.size() > mostLaunches)
      element("p", counted(execution.launches.size() - mostLaunches, "more launch") + " left out.",
              {{"class", "dim"}});
    for (const launch::Finding& finding : execution.findings())
      element("pre", linesOf(describe(finding) + '\n' + describe(finding.at.stack)),
              {{"class", "warning"}});
    if (!execution.output.empty())
      element("pre", linesOf(execution.output.substr(0, mostOutput)) +
                         (execution.output.size() > mostOutput ? "…" : ""));
    if (source_.runs()->history)
      writePicture(lanesPicture(source_, true), "The lanes of one wave");
    if (accessInFocus(source_))
      writePicture(memoryPicture(source_), "One access to memory");
    xml_.writeEndElement();
  }

  void writeStep(StepIndex step) {
    const Trace& trace = cursor_.trace();
    cursor_.moveTo(step);
    open("section", {{"id", "s" + QString::number(step.value)}});
    element("p", explainPass(trace.string(trace.step(step).pass)), {{"class", "dim"}});
    writeGraph();
    std::int64_t count = 0;
    bool globals = false;
    for (const Change& change : trace.changesAt(step)) {
      const Version* version = text::nearestVersion(trace, change.symbol, step);
      if (!change.visible || !version ||
          (only_.valid() &&
           change.symbol != explain::counterpartOf(trace, only_, cursor_.module())))
        continue;
      globals = globals || version->kind != SymbolKind::Function;
      if (version->kind == SymbolKind::Function &&
          (!version->declaration || !trace.isInput(step)) && ++count <= mostFunctions)
        writeFunction(change.symbol);
    }
    if (count > mostFunctions)
      element("p", counted(count - mostFunctions, "more function") + " left out.",
              {{"class", "dim"}});
    if (count == 0 ||
        (globals && !trace.isInput(step) && trace.step(step).language != Language::Asm))
      writeFunction({});
    xml_.writeEndElement();
  }

  /// One layout serves all the steps of a module.
  void writeGraph() {
    const auto number = [](double value) { return QString::number(qRound(value)); };
    const auto point = [&](layout::Point at) { return number(at.x) + ',' + number(at.y) + ' '; };
    if (std::exchange(module_, cursor_.module()) != cursor_.module()) {
      contents_ = chooseContents(gatherCalls(cursor_.trace(), module_, false),
                                 {.focus = only_, .mostNodes = 60, .nodesAround = 30});
      contents_.folds.clear();
      graph_ = measureGraph(cursor_, contents_);
      placement_ = layout::place(graph_, 3);
    }
    open("svg", {{"viewBox", "-8 -8 " + number(placement_.size.width + 16) + ' ' +
                                 number(placement_.size.height + 16)},
                 {"width", number(placement_.size.width + 16)},
                 {"role", "img"},
                 {"aria-label", "Call graph"}});
    for (std::size_t i = 0; i < contents_.edges.size(); ++i)
      if (const auto look =
              lookOfCall(cursor_, contents_.edges[i].first, contents_.edges[i].second);
          look && !look->removed) {
        const layout::Route& route = placement_.routes[i];
        QString path = 'M' + point(route.curve.front()) + 'C';
        for (const layout::Point& at : std::span(route.curve).subspan(1))
          path += point(at);
        element("path", "", {{"d", path}, {"class", look->underDivergentControl ? "div" : ""}});
      }
    for (std::size_t i = 0; i < contents_.nodes.size(); ++i) {
      const NodeLook look = lookOf(cursor_, contents_.nodes[i]);
      if (look.fate == NodeLook::Fate::Absent)
        continue;
      const auto [width, height] = graph_.nodes[i];
      const auto [x, y] = placement_.centres[i];
      open("g", {{"transform", "translate(" + point({x, y}) + ')'},
                 {"class", QString(look.fate == NodeLook::Fate::Removed ? "gone"
                                   : look.fate == NodeLook::Fate::Same  ? ""
                                                                        : "changed") +
                               (look.shape == NodeLook::Shape::Kernel ? " kernel" : "")}});
      element("title", describe(cursor_, contents_.nodes[i], look));
      element("rect", "",
              {{"x", number(-width / 2)},
               {"y", number(-height / 2)},
               {"width", number(width)},
               {"height", number(height)},
               {"fill", look.hue.name()}});
      element("text",
              QFontMetricsF(graphFont(13, true)).elidedText(look.name, Qt::ElideMiddle, width),
              {{"y", look.value.isEmpty() ? "4" : "-4"}});
      element("text", look.value, {{"y", "14"}});
      xml_.writeEndElement();
    }
    xml_.writeEndElement();
    if (contents_.leftOut > 0)
      element("p",
              counted(static_cast<std::int64_t>(contents_.leftOut), "function") + " not drawn.",
              {{"class", "dim"}});
  }

  void writeFunction(SymbolId function) {
    cursor_.select(function);
    IrModel model;
    model.load(cursor_.trace(), cursor_.snapshot(), &cursor_.computed().derivedFacts());
    element("h3", function.valid() ? cursor_.nameOf(function) : "Globals");
    element("p", describeTotals(cursor_), {{"class", "dim"}});
    if (function.valid())
      writeExplanations(model);
    std::vector<int> columns;
    for (int column = IrModel::column(model.anyDiffers() ? Side::Before : Side::After, 0);
         column < model.columnCount(); ++column)
      if (model.shows(column))
        columns.push_back(column);
    std::vector<bool> shown(static_cast<std::size_t>(model.rowCount()) + rowsOfContext);
    for (int row = 0; row < model.rowCount(); ++row)
      if (model.differs(row))
        std::fill(shown.begin() + std::max(row - rowsOfContext, 0),
                  shown.begin() + row + rowsOfContext + 1, true);
    if (std::ranges::count(shown, true) == 0)
      shown.flip();
    open("table");
    open("tr");
    for (const int column : columns)
      element("th", model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().trimmed(),
              {{"class", !IrModel::factsOf(column) ? "code" : ""}});
    xml_.writeEndElement();
    for (int row = 0, written = 0; row < model.rowCount() && written <= mostRows; ++row) {
      if (!shown[row] && row > 0 && !shown[row - 1])
        continue;
      open("tr");
      if (!shown[row] || ++written > mostRows)
        element("td", written > mostRows ? "The rest is left out." : "⋯",
                {{"colspan", QString::number(columns.size())}, {"class", "code dim"}});
      else
        for (const int column : columns)
          writeCell(model, row, column);
      xml_.writeEndElement();
    }
    xml_.writeEndElement();
  }

  void writeCell(const IrModel& model, int row, int column) {
    const Side side = IrModel::sideOf(column);
    const diff::Line* line = model.line(row, side);
    const QString text = model.index(row, column).data().toString();
    if (IrModel::factsOf(column) || !line)
      return element(
          "td", text,
          {{"class", line && IrModel::factsOf(column)->warns(model.cell(model.index(row, column)))
                         ? "div"
                         : ""}});
    const diff::Row& edit = model.row(row);
    open("td", {{"class", edit.edit == diff::Edit::Same ? "code"
                          : side == Side::Before        ? "code old"
                                                        : "code new"}});
    const auto part = [&](std::size_t start, std::size_t end) {
      return linesOf(line->text.substr(start, end - start));
    };
    std::size_t done = 0;
    for (const diff::Span span : side == Side::Before ? edit.removedWords : edit.addedWords) {
      xml_.writeCharacters(part(done, span.start));
      element(side == Side::Before ? "del" : "ins",
              part(span.start, done = span.start + span.length));
    }
    xml_.writeCharacters(part(done, line->text.size()));
    xml_.writeEndElement();
  }

  /// Of the attributes that the step changed, and the branches that are newly divergent.
  void writeExplanations(const IrModel& model) {
    constexpr int mostOfAKind = 2;
    const Trace& trace = cursor_.trace();
    const auto [step, function] = cursor_.snapshot();
    const Version* before = trace.versionBefore(function, step);
    const Version* after = trace.versionAt(function, step);
    int attributes = 0;
    if (before && after)
      for (const diff::AttributeEdit& edit :
           diff::compare(trace.attributes(before->attributes), trace.attributes(after->attributes)))
        if (edit.edit != diff::Edit::Same && explain::findRule(edit.name) &&
            ++attributes <= mostOfAKind)
          writeProse(edit.name, explain::whyAttribute(trace, step, function, edit.name).prose);
    for (int row = 0, values = 0; row < model.rowCount() && values < mostOfAKind; ++row) {
      const diff::Line* now = model.line(row, Side::After);
      const diff::Line* old = model.comparableBefore(row);
      if (!now || now->uniformity == Uniformity::Unknown || !valueOf(*now).valid())
        continue;
      const bool branches = now->uniformity == Uniformity::Divergent && !now->onlyCaution &&
                            now->text.starts_with("  br i1");
      if (old && !trace.isInput(step) ? old->uniformity != now->uniformity : branches)
        if (const auto answer = explain::whyValue(trace, step, function, valueOf(*now));
            answer && ++values > 0)
          writeProse("divergence", answer->prose);
    }
  }

  void writeProse(const std::string& subject, const explain::Prose& prose) {
    open("aside");
    element("b", "Why: " + oneLine(subject));
    for (const QString& paragraph : linesOf(prose.plain()).split('\n', Qt::SkipEmptyParts))
      element("p", paragraph);
    xml_.writeEndElement();
  }

  const Cursor& source_;
  Cursor cursor_;
  SymbolId only_;
  std::vector<StepIndex> steps_;
  QByteArray page_;
  QXmlStreamWriter xml_{&page_};
  ModuleId module_;
  GraphContents contents_;
  layout::Graph graph_;
  layout::Placement placement_;
};

} // namespace

QByteArray reportAsHtml(const Cursor& cursor, const std::function<void(double)>& progress) {
  return Report(cursor).write(progress);
}

} // namespace lanescope::views

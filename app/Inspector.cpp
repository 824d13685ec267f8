#include "app/Inspector.h"

#include "app/Trust.h"
#include "core/input/Directives.h"
#include "core/job/Slots.h"
#include "core/lit/Chunks.h"
#include "views/common/Text.h"

#include <QFileInfo>

namespace lanescope::app {

using views::Inspection;

Inspector::Inspector(Session& session, views::Cursor& cursor, QWidget& window)
    : session_(session), cursor_(cursor), window_(window) {
  job::listen(&cursor, &views::Cursor::selected, this,
              [this] { isFresh_ = isFresh_ && !cursor_.pinned(); });
  job::listen(&session, &Session::opened, this, [this](bool atNoPlace) {
    isFresh_ = atNoPlace;
    job_.cancel();
    arrival_ = nullptr;
    inspection_.setReport(nullptr);
  });
  job::listen(&session, &Session::started, this, &Inspector::judge);
  job::listen(&session, &Session::progressed, this, [this] {
    if (session_.settled() && arrival_)
      std::exchange(arrival_, nullptr)();
  });
  job::listen(&inspection_, &Inspection::placeRequested, this, &Inspector::visit);
  job::listen(&inspection_, &Inspection::trustRequested, this, &Inspector::trust);
  job::listen(&inspection_, &Inspection::simulationRequested, this, [this] { runTest(true); });
  job::listen(&inspection_, &Inspection::settingsRequested, this, [this] {
    plan::Request request = session_.request();
    if (!editTestSettings(window_) || session_.input().name.isEmpty())
      return;
    request.settings = savedTestSettings();
    session_.rerun(request);
  });
}

void Inspector::judge() {
  const auto stepped = static_cast<std::size_t>(session_.plan().runLine) - 1;
  if (std::exchange(judged_, session_.revision()) == session_.revision()) {
    if (inspection_.report() && stepped < inspection_.report()->findings.size() &&
        stepped != inspection_.runIndex())
      inspection_.select(stepped);
    return;
  }
  if (session_.runLines().empty() || session_.runLines().front().carried) {
    job_.cancel();
    return inspection_.setReport(nullptr);
  }
  runTest(false);
}

void Inspector::runTest(bool simulates) {
  inspection_.trusted = session_.request().trusted;
  job_.run(
      [test = session_.file().current(), simulates,
       request = session_.request()](const std::stop_token& stop) {
        lit::Context context = runner::contextFor(request, stop);
        context.detailed = true;
        context.simulates = simulates;
        try {
          context.settings = lit::settingsFor(test, context);
        } catch (const lit::ScriptError& error) {
          return std::make_shared<views::Report>(lit::TestResult{.reason = error.what()});
        }
        return std::make_shared<views::Report>(lit::runTest(test, context));
      },
      [this](const std::shared_ptr<views::Report>& report) {
        inspection_.setReport(report);
        if (std::exchange(isFresh_, false) && report->result.verdict == lit::TestVerdict::Fail &&
            (!cursor_.hasStep() || cursor_.step().value == 0))
          goToFirstFailure();
      });
}

void Inspector::goToFirstFailure() {
  const lit::LineResult* const run = inspection_.run();
  const std::size_t index = inspection_.runIndex();
  if (!run || index >= session_.runLines().size())
    return;
  const std::vector<checks::Finding>& findings = inspection_.report()->findings.at(index);
  if (!findings.empty())
    Q_EMIT openedFailing();
  if (session_.runLines()[index].compiles.empty())
    return;

  std::string function;
  for (const checks::Finding& finding : findings)
    for (const checks::Finding::Row& row : finding.rows)
      function = row.line == inspection_.checkLine() && function.empty() ? row.function : function;
  arrival_ = [this, function] {
    if (const trace::SymbolId failing =
            cursor_.hasStep() ? text::Names(cursor_.trace(), cursor_.step()).findFunction(function)
                              : trace::SymbolId();
        failing.valid() && !function.empty())
      cursor_.select(failing);
  };
  plan::Request request = session_.request();
  request.runLine = static_cast<int>(index) + 1;
  request.chunk = lit::chunkOfFailure(session_.document().text().toStdString(), *run);
  if (request.runLine != session_.plan().runLine || request.chunk > 1)
    session_.restart(request);
  else if (session_.settled())
    std::exchange(arrival_, nullptr)();
}

void Inspector::visit(std::size_t run, const Inspection::Locate& locate,
                      const std::string& attribute) {
  const std::vector<lit::RunLine>& lines = session_.runLines();
  if (run >= lines.size() || lines[run].compiles.empty()) {
    Q_EMIT session_.refused(
        QString("RUN line %1 cannot be stepped: %2")
            .arg(run + 1)
            .arg(run < lines.size() ? views::oneLine(lines[run].obstacle) : ""));
    return;
  }
  arrival_ = [this, locate, attribute] {
    if (!attribute.empty())
      cursor_.setColouring({.attribute = attribute});
    cursor_.follow(locate(cursor_.trace()));
    if (attribute.empty())
      Q_EMIT cursor_.listingRequested();
  };
  // FileCheck reads what the line's last compiler wrote, and of a split input all the chunks.
  plan::Request request = session_.request();
  const int line = static_cast<int>(run) + 1;
  const auto stage = static_cast<int>(lines[run].compiles.size());
  const bool there = session_.plan().runLine == line && session_.plan().stage == stage &&
                     session_.plan().sequel.empty() && request.overrides == plan::Invocation();
  request.runLine = line;
  request.stage = stage;
  request.overrides = {};
  if (!there)
    session_.restart(request);
  else if (session_.settled())
    std::exchange(arrival_, nullptr)();
}

void Inspector::trust() {
  const QString path = session_.input().path;
  QStringList commands;
  if (const auto suite = input::findSuite(path.toStdString()); !path.isEmpty() && !suite.empty())
    commands << "lit, on the Python in " + views::oneLine(suite.string());
  for (const lit::LineResult& run : inspection_.report()->result.runs)
    commands << views::oneLine(run.command);
  plan::Request request = session_.request();
  request.trusted = askForTrust(window_, path.isEmpty() ? "" : QFileInfo(path).path(), commands);
  if (request.trusted)
    session_.rerun(request);
}

} // namespace lanescope::app

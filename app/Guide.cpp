#include "app/Guide.h"

#include "core/job/Slots.h"
#include "core/lesson/Claims.h"
#include "core/runner/Runnable.h"
#include "views/common/Text.h"

#include <QTimer>

namespace lanescope::app {

using namespace views;

namespace {

Colouring colouringOf(const lesson::Page& page) {
  if (page.resource)
    return {Colouring::Kind::Resource, {}, *page.resource};
  for (const runs::MeasureText& each : runs::measures())
    if (page.colour == each.key && page.launch > 0)
      return Colouring::by(each.measure);
  if (page.colour == "divergence" || page.colour == "cost")
    return {page.colour == "cost" ? Colouring::Kind::Cost : Colouring::Kind::Divergence, {}};
  return page.colour.isEmpty() ? Colouring() : Colouring{.attribute = page.colour.toStdString()};
}

} // namespace

Guide::Guide(Session& session, Simulator& simulator, Cursor& cursor, Workspace& workspace)
    : QObject(&workspace), session_(session), simulator_(simulator), cursor_(cursor),
      workspace_(workspace) {
  LessonPane& pane = workspace.lesson();
  job::listen(&pane, &LessonPane::turned, this, &Guide::turnTo);
  job::listen(&pane, &LessonPane::solutionRequested, this, [this](const QString& solution) {
    session_.document().edit(solution, "Show a Solution");
  });
  job::listen(&pane, &Pane::appliesChanged, this, [this] { phase_ = Phase::Done; });
  job::listen(&session, &Session::opened, &pane, [&pane] { pane.setLesson({}); });
  job::listen(&session, &Session::preparing, this, [this] { enter(Phase::Compiling); });
  job::listen(&session.document(), &Document::edited, this, [this] { enter(Phase::Compiling); });
  job::listen(&cursor.runs(), &Runs::runRequested, this, [this] {
    mayRun_ = true;
    enter(Phase::Running);
  });
  // Queued, since each of these also speaks between two parts of its work.
  job::listen(&session, &Session::progressed, this, &Guide::advance, Qt::QueuedConnection);
  for (const auto signal : {&Runs::listed, &Runs::waveChanged})
    job::listen(&cursor.runs(), signal, this, &Guide::advance, Qt::QueuedConnection);
}

void Guide::open(const QString& file, bool trusted) {
  const auto read = lesson::read(file);
  if (const auto* error = std::get_if<input::ReadError>(&read)) {
    Q_EMIT session_.refused(error->message);
    return;
  }
  const auto& whole = std::get<lesson::Lesson>(read);
  session_.open(whole.inputOf(whole.pages.front()), lesson::requestOf(whole.pages.front()), {});
  mayRun_ = trusted || whole.isBuiltIn();
  workspace_.lesson().setLesson(whole);
  workspace_.lesson().turnTo(0);
}

void Guide::enter(Phase phase) {
  if (!workspace_.lesson().page())
    return;
  phase_ = phase;
  workspace_.lesson().setJudgements({});
}

// The reader's own edits give way to the page's text, and Undo brings them back.
void Guide::turnTo(const lesson::Page& page) {
  isNewPage_ = true;
  enter(Phase::Compiling);
  const plan::Request request = lesson::requestOf(page);
  const plan::Request& now = session_.request();
  const bool same =
      session_.document().text() == page.input && session_.document().skips().empty() &&
      std::tie(now.runLine, now.lower, now.overrides, now.toolchain) ==
          std::tie(request.runLine, request.lower, request.overrides, request.toolchain);
  if (!same) {
    session_.document().switchAllStepsOn();
    session_.document().edit(page.input, "Turn the Page");
    session_.file().adoptEdits();
    session_.rerun(request);
  }
  if (page.launch > 0 && !cursor_.runs()->isInUse)
    simulator_.prepare(false);
  workspace_.followLesson();
  advance();
}

bool Guide::hasCompiled() const {
  return session_.hasCompiled() && cursor_.hasStep() &&
         qt(cursor_.trace().origin().inputText) == session_.document().text();
}

void Guide::advance() {
  if (!workspace_.lesson().page() || !session_.settled() || phase_ == Phase::Done)
    return;
  const lesson::Page page = *workspace_.lesson().page();
  Runs& runs = cursor_.runs();
  if (phase_ == Phase::Compiling) {
    if (hasCompiled())
      arrive(page);
    if (!hasCompiled() || page.launch == 0 || !mayRun_)
      return finish(page);
    phase_ = Phase::Running;
    if (runs->executions.empty() ||
        runs->executions.back()->step != runner::stepToRunFor(cursor_.trace(), cursor_.step(), ""))
      simulator_.prepare(true);
  }
  if (phase_ == Phase::Running && !simulator_.isRunning())
    chooseWave(page);
  if (phase_ != Phase::Replaying || (runs.launch() && runs->isHistoryStale))
    return;
  if (page.sourceLine > 0 && runs->history && isNewPage_) {
    runs.moveTo(0);
    runs.runToLine(page.sourceLine);
  } else if (isNewPage_ && (!runs.launch() || runs.launch()->findings.empty())) {
    cursor_.selectValue(lesson::placeOf(page, cursor_.trace()).value); // Not the wave's.
  }
  finish(page);
}

void Guide::arrive(const lesson::Page& page) {
  const explain::Link place = lesson::placeOf(page, cursor_.trace());
  if (!isNewPage_)
    return page.goals.empty() ? void() : cursor_.follow({place.step});
  cursor_.setColouring(colouringOf(page));
  cursor_.follow(place);
  if (page.goals.empty() || session_.document().text() == page.input)
    workspace_.followLesson();
  // Once the panes have their sizes.
  QTimer::singleShot(0, &cursor_, job::guarded(&cursor_, &Cursor::overviewRequested));
  if (!place.step.valid())
    Q_EMIT session_.refused("The lesson asks for the step " + page.step +
                            ", which this run does not have");
}

void Guide::chooseWave(const lesson::Page& page) {
  phase_ = Phase::Replaying;
  Runs& runs = cursor_.runs();
  if (runs->executions.empty() || page.launch == 0 ||
      page.launch > runs->executions.back()->launches.size())
    return;
  runs.choose({runs->executions.size() - 1, page.launch - 1});
  // With no line to go to, a finding is the place to be.
  if (const auto wave = runs::waveNumbered(page.wave, *runs.launch());
      wave && (page.sourceLine > 0 || runs.launch()->findings.empty()))
    runs.chooseWave(*wave);
}

void Guide::finish(const lesson::Page& page) {
  phase_ = Phase::Done;
  isNewPage_ = isNewPage_ && page.launch > 0 && !mayRun_;
  const runs::Executions& all = cursor_.runs()->executions;
  std::vector<lesson::Judgement> judgements;
  judgements.reserve(page.goals.size());
  for (const lesson::Goal& goal : page.goals)
    judgements.push_back(
        hasCompiled() ? lesson::judge(goal.claim, page,
                                      {cursor_.trace(), all.empty() ? nullptr : all.back().get()})
                      : lesson::Judgement{false, "it does not compile"});
  workspace_.lesson().setJudgements(std::move(judgements));
}

} // namespace lanescope::app

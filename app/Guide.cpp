#include "app/Guide.h"

#include "core/job/Slots.h"
#include "core/lesson/Claims.h"

namespace lanescope::app {

using namespace views;

Guide::Guide(Session& session, Cursor& cursor, Workspace& workspace)
    : QObject(&workspace), session_(session), cursor_(cursor), workspace_(workspace) {
  job::listen(&workspace.lesson(), &LessonPane::turned, this, &Guide::turnTo);
  job::listen(&session, &Session::progressed, this, &Guide::arrive);
  job::listen(&session, &Session::opened, this, [this] {
    awaited_.reset();
    workspace_.lesson().setLesson({});
  });
}

void Guide::open(const QString& file) {
  const auto read = lesson::read(file);
  if (const auto* error = std::get_if<input::ReadError>(&read)) {
    Q_EMIT session_.refused(error->message);
    return;
  }
  const auto& whole = std::get<lesson::Lesson>(read);
  session_.open(whole.inputOf(whole.pages.front()), lesson::requestOf(whole.pages.front()), {});
  workspace_.lesson().setLesson(whole);
  workspace_.lesson().turnTo(0);
}

// The reader's own edits give way to the page's text, and Undo brings them back.
void Guide::turnTo(const lesson::Page& page) {
  awaited_ = page;
  const plan::Request request = lesson::requestOf(page);
  const plan::Request& now = session_.request();
  const bool same =
      session_.document().text() == page.input && session_.document().skips().empty() &&
      std::tie(now.runLine, now.lower, now.overrides, now.toolchain) ==
          std::tie(request.runLine, request.lower, request.overrides, request.toolchain);
  if (same)
    return arrive();
  session_.document().switchAllStepsOn();
  session_.document().edit(page.input, "Turn the Page");
  session_.file().adoptEdits();
  session_.rerun(request);
}

void Guide::arrive() {
  if (!awaited_ || !session_.settled() || !cursor_.hasStep())
    return;
  const lesson::Page page = *awaited_;
  awaited_.reset();
  const explain::Link place = lesson::placeOf(page, cursor_.trace());
  if (page.colour == "divergence" || page.colour == "cost")
    cursor_.setColouring(
        {page.colour == "cost" ? Colouring::Kind::Cost : Colouring::Kind::Divergence, {}});
  else
    cursor_.setColouring(page.colour.isEmpty() ? Colouring()
                                               : Colouring{.attribute = page.colour.toStdString()});
  cursor_.follow(place);
  workspace_.reveal(workspace_.graph());
  workspace_.reveal(workspace_.ir());
  Pane* pane = workspace_.named(page.pane);
  workspace_.favour(pane);
  if (workspace_.isEditing())
    workspace_.lesson().setFocus(); // So that the keys step, and do not type.
  if (pane && pane->applies())
    workspace_.reveal(*pane);
  QTimer::singleShot(
      0, &cursor_,
      job::guarded(&cursor_, &Cursor::overviewRequested)); // Once the panes have their sizes.
  if (!place.step.valid())
    Q_EMIT session_.refused("The lesson asks for the step " + page.step +
                            ", which this run does not have");
}

} // namespace lanescope::app

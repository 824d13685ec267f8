#include "app/FolderTests.h"

#include "app/Settings.h"
#include "app/Trust.h"
#include "core/job/Slots.h"

#include <QFileInfo>

namespace lanescope::app {

using namespace views;

FolderTests::FolderTests(Session& session, Inspection& inspection, FileActions& files,
                         TestActions& actions, TestsPane& pane, QWidget& window)
    : QObject(&window), session_(session), actions_(actions), pane_(pane), window_(window) {
  job::listen(&files, &FileActions::folderOpened, this,
              [this](const QString& folder, const plan::Request& request) {
                request_ = request;
                request_.trusted = request.trusted || isTrusted(folder);
                run(QFileInfo(folder).absoluteFilePath());
              });
  job::listen(&pane, &TestsPane::testChosen, this,
              [this, &files](const QString& file) { files.open(file, request_); });
  job::listen(&inspection, &Inspection::reported, this, [this, &inspection] {
    if (const Report* report = inspection.report(); report && !session_.document().modified())
      pane_.correct(session_.input().path, *report);
  });
  job::listen(&pane, &TestsPane::rerunRequested, this, [this] {
    if (!session_.input().name.isEmpty())
      request_.toolchain = session_.request().toolchain;
    run(pane_.folder());
  });
  job::listen(&pane, &TestsPane::updateRequested, this, &FolderTests::updateChecks);
  job::listen(&actions, &TestActions::filesUpdated, &pane, &TestsPane::rerunRequested);
  job::listen(&pane, &TestsPane::trustRequested, this, &FolderTests::runTrusted);
}

void FolderTests::run(const QString& folder) {
  lit::Context context = runner::contextFor(request_);
  context.settings.add(savedTestSettings());
  context.limits = session_.limits();
  pane_.run(folder, context);
  Q_EMIT started();
}

void FolderTests::updateChecks(const QStringList& failing) {
  plan::Request request = request_;
  request.trusted =
      request.trusted ||
      askForTrust(window_, pane_.folder(),
                  {"The script that each failing test in " + pane_.folder() + " names",
                   "Those tests' RUN lines, and lit on the Python of their suite"});
  if (request.trusted)
    actions_.updateFiles(failing, request);
}

void FolderTests::runTrusted() {
  request_.trusted = askForTrust(
      window_, pane_.folder(),
      {"Every RUN line of every test in " + pane_.folder(), "lit, on the Python of their suite"});
  if (request_.trusted)
    run(pane_.folder());
}

} // namespace lanescope::app

#include "app/TestActions.h"

#include "app/Ask.h"
#include "app/Saving.h"
#include "app/Trust.h"
#include "app/UpdateDialog.h"
#include "core/explain/WhyValue.h"
#include "core/job/Slots.h"
#include "core/runner/StepCase.h"
#include "core/work/Stop.h"
#include "views/common/Text.h"

#include <QFileInfo>
#include <QMenu>

namespace lanescope::app {

using namespace views;

TestActions::TestActions(Session& session, Cursor& cursor, Inspection& inspection,
                         FileActions& files, QMenu& menu, QWidget& window)
    : QObject(&window), session_(session), cursor_(cursor), inspection_(inspection), files_(files),
      window_(window) {
  const auto add = [&](const QString& title, const char* keys, void (TestActions::*act)()) {
    QAction* action = menu.addAction(title, QKeySequence(keys), this, job::guarded(this, act));
    action->setObjectName(action->iconText().remove("…"));
    return action;
  };
  QAction* update = add("&Update Checks…", "Ctrl+U", &TestActions::updateChecks);
  menu.addSeparator();
  const std::array making{add("&Reduce…", "Ctrl+E", &TestActions::reduce),
                          add("&Export Step as Test…", "", &TestActions::exportStep)};
  const auto enable = [=, this] {
    update->setEnabled(inspection_.report() != nullptr);
    for (QAction* action : making)
      action->setEnabled(cursor_.hasStep());
  };
  enable();
  job::listen(&cursor, &Cursor::replaced, this, enable);
  job::listen(&inspection, &Inspection::reported, this, enable);
  job::listen(&inspection, &Inspection::updateRequested, this, &TestActions::updateChecks);
  job::listen(&inspection, &Inspection::acceptanceRequested, this, &TestActions::accept);
}

void TestActions::updateChecks() {
  const input::Input test = session_.file().current();
  if (lit::scriptNamedBy(test.text()).empty()) {
    ask(window_,
        "The test's first line names no script that wrote its checks. In the Checks pane, Accept "
        "takes the actual text for a failing check that is plain text.",
        QMessageBox::Ok);
    return;
  }
  plan::Request request = session_.request();
  if (!request.trusted) {
    const std::filesystem::path script = lit::findScript(test, {});
    QStringList commands{
        "python3 " + oneLine(script.empty() ? lit::scriptNamedBy(test.text()) : script.string())};
    for (const lit::LineResult& run : inspection_.report()->result.runs)
      commands << oneLine(run.command);
    if (!askForTrust(window_, test.path.isEmpty() ? "" : QFileInfo(test.path).path(), commands))
      return;
    request.trusted = true;
  }
  (new UpdateDialog(window_, {test}, runner::contextFor(request), "&Apply",
                    [this](const input::Input&, const std::string& text) {
                      session_.document().edit(qt(text).replace("\r\n", "\n"), "Update Checks");
                    }))
      ->open();
}

void TestActions::updateFiles(const QStringList& paths, const plan::Request& request) {
  std::vector<input::Input> tests;
  for (const QString& path : paths)
    if (auto read = input::read(path, session_.limits());
        auto* test = std::get_if<input::Input>(&read))
      if (!test->unwrapped)
        tests.push_back(std::move(*test));
  if (tests.empty())
    return;
  lit::Context context = runner::contextFor(request);
  context.settings.add(savedTestSettings());
  auto* dialog =
      new UpdateDialog(window_, std::move(tests), context, "&Save",
                       [this](const input::Input& test, const std::string& text) {
                         const auto now = input::read(test.path, session_.limits());
                         const auto* onDisk = std::get_if<input::Input>(&now);
                         const QString failure =
                             !onDisk || onDisk->bytes != test.bytes
                                 ? test.path + " has changed meanwhile, and is left as it is"
                                 : trySave(test.path, lit::storedWith(test, text));
                         if (!failure.isEmpty())
                           ask(window_, failure, QMessageBox::Ok);
                       });
  job::listen(dialog, &QDialog::accepted, this, &TestActions::filesUpdated);
  dialog->open();
}

void TestActions::accept(const std::vector<checks::LineChange>& changes) {
  Document& document = session_.document();
  document.edit(qt(checks::withActualText(document.text().toStdString(), changes)),
                "Accept Actual Text");
}

std::vector<Reducible> TestActions::reducibles() const {
  const std::shared_ptr<const trace::Trace> trace = cursor_.sharedTrace();
  const plan::Plan plan = session_.plan();
  const explain::Snapshot at = cursor_.snapshot();
  std::vector<Reducible> all;
  if (trace->outcome() == trace::Outcome::Failed || trace->outcome() == trace::Outcome::Crashed)
    all.push_back({"The failure",
                   [=](const std::stop_token&) { return runner::goalOfFailure(*trace, plan); }});

  const Runs& runs = cursor_.runs();
  std::set<launch::FindingKind> kinds;
  if (const runs::Profile* profile = runs.profile())
    for (const launch::Finding& finding : profile->launch().findings)
      if (const launch::FindingKind kind = finding.kind; kinds.insert(kind).second)
        all.push_back({"The finding: " + qt(nameOf(kind)),
                       [=, request = session_.request(), step = profile->step(),
                        launch = profile->launch()](const std::stop_token& stop) {
                         return runner::goalOfFinding(*trace, request, step, launch, kind, stop);
                       }});

  const trace::Version* const version = trace->versionAt(at.function, at.step);
  const QString name = version ? cursor_.nameOf(at.function) : "";
  if (const auto& baseline = cursor_.baseline();
      baseline && baseline->compiler() != trace->compiler())
    all.push_back({"The difference from " + oneLine(runner::toolchainOf(*baseline).bin().string()) +
                       (cursor_.pinned() && version ? ", in " + name : ""),
                   [=, other = runner::toolchainOf(*baseline),
                    function = cursor_.pinned() && version ? version->name
                                                           : ""](const std::stop_token& stop) {
                     return runner::goalOfDifference(*trace, plan, other, function, stop);
                   }});
  if (!version || version->declaration)
    return all;
  if (const std::string value = explain::nameOfValue(*trace, at.step, at.function, cursor_.value());
      !value.empty() && version->language == trace::Language::Llvm)
    all.push_back({"LLVM's verdict on " + oneLine(value) + " in " + name,
                   [=, picked = cursor_.value()](const std::stop_token& stop) {
                     return runner::goalOfValue(*trace, plan, at, picked, stop);
                   }});
  if (const std::string attribute = cursor_.colouring().attribute;
      !attribute.empty() && version->language != trace::Language::Mlir)
    all.push_back({"The value of " + oneLine(attribute) + " on " + name + ", and its reason",
                   [=](const std::stop_token& stop) {
                     return runner::goalOfAttribute(*trace, plan, at, attribute, stop);
                   }});
  return all;
}

void TestActions::reduce() {
  std::vector<Reducible> choices = session_.settled() ? reducibles() : std::vector<Reducible>();
  if (choices.empty()) {
    ask(window_,
        session_.settled()
            ? "Reduce keeps what is on screen: a failure, a finding, a difference from another "
              "toolchain, a value's verdict or an attribute. Select a value or an attribute first."
            : "The run has not ended yet.",
        QMessageBox::Ok);
    return;
  }
  (new ReduceDialog(window_, std::move(choices), std::bind_front(&FileActions::saveTest, &files_)))
      ->show();
}

void TestActions::exportStep() {
  cursor_.read(
      *exporting_, true,
      [plan = session_.plan(), step = cursor_.step()](const trace::Trace& trace) {
        try {
          return std::pair(runner::testOfStep(trace, plan, step, work::stopToken()), QString());
        } catch (const std::runtime_error& error) {
          return std::pair(runner::TestFile(), oneLine(error.what()));
        }
      },
      [this](const std::pair<runner::TestFile, QString>& made) {
        if (made.second.isEmpty())
          files_.saveTest(made.first);
        else
          Q_EMIT session_.refused("Cannot make a test: " + made.second);
      });
}

} // namespace lanescope::app

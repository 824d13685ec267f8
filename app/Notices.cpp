#include "app/Notices.h"

#include "core/explain/Advice.h"
#include "core/job/Slots.h"
#include "core/lit/Update.h"
#include "core/runner/Failure.h"
#include "core/runner/Locate.h"
#include "core/runner/Reading.h"
#include "core/runner/Reproducer.h"
#include "views/common/Text.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace lanescope::app {

using namespace views;
using trace::Severity;

namespace {

bool isNote(const trace::Diagnostic& diagnostic) {
  return diagnostic.topic == trace::Topic::Note;
}

/// Whether it is for the banner of that severity.
auto isOf(Severity severity) {
  return [severity](const trace::Diagnostic& each) {
    return each.severity == severity && !isNote(each);
  };
}

} // namespace

Notices::Notices(Session& session, Cursor& cursor, Inspection& inspection)
    : session_(session), cursor_(cursor), error_(new Banner("Error")),
      warning_(new Banner("Warning")), offer_(new Banner("Offer")), disk_(new Banner("Disk")),
      reading_(new Banner("Reading")), verdict_(new Banner("Test verdict")) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  for (Banner* banner : {disk_, reading_, error_, warning_, verdict_, offer_})
    column->addWidget(banner);

  for (const auto& [banner, severity] :
       {std::pair(error_, Severity::Error), {warning_, Severity::Warning}})
    job::listen(banner, &Banner::activated, this, [this, wanted = severity](std::size_t action) {
      if (action == 1) {
        Q_EMIT reproducerRequested();
        return;
      }
      const auto first = std::ranges::find_if(diagnostics_, isOf(wanted));
      if (first != diagnostics_.end())
        Q_EMIT cursor_.diagnosticRequested(trace::Diagnostic(*first));
    });
  job::listen(offer_, &Banner::activated, this,
              [this](std::size_t action) { session_.restart(plan::Request(offered_.at(action))); });
  job::listen(disk_, &Banner::activated, this, [this] { session_.file().reload(true); });
  job::listen(&session.file(), &SourceFile::diskChanged, this, [this] {
    if (session_.file().disk() == SourceFile::Disk::Changed)
      disk_->say(Banner::Tone::Warning,
                 "The file has changed on disk. You are seeing your own unsaved edits; after a "
                 "reload, Undo brings them back.",
                 "Reload");
    else if (session_.file().disk() == SourceFile::Disk::Gone)
      disk_->say(Banner::Tone::Warning,
                 "The file is gone from the disk, or cannot be read. You are seeing it as it was.");
    else
      disk_->hide();
  });
  job::listen(&session, &Session::opened, this, [this] {
    dismissed_.clear();
    diagnostics_.clear();
    tellReading();
  });
  job::listen(reading_, &Banner::activated, this, [this](std::size_t action) {
    const auto note = std::ranges::find_if(diagnostics_, isNote);
    if (action == 1 && note != diagnostics_.end()) {
      Q_EMIT cursor_.diagnosticRequested(trace::Diagnostic(*note));
    } else {
      dismissed_ = told_;
      reading_->hide();
    }
  });
  job::listen(&inspection, &Inspection::reported, this,
              [this, &inspection] { tellVerdict(inspection); });
  job::listen(verdict_, &Banner::activated, this, [this, &inspection](std::size_t action) {
    if (action == 0)
      Q_EMIT checksRequested();
    else if (inspection.report()->result.verdict == lit::TestVerdict::Untrusted)
      Q_EMIT inspection.trustRequested();
    else
      Q_EMIT inspection.updateRequested();
  });
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    refused_ = false;
    update();
  });
  job::listen(&cursor, &Cursor::grew, this, [this] {
    if (cursor_.trace().diagnostics().size() != diagnostics_.size() || !session_.running())
      update();
  });
  job::listen(&session, &Session::refused, this, [this](const QString& reason) {
    refused_ = true;
    error_->say(Banner::Tone::Error, reason);
  });
}

void Notices::update() {
  diagnostics_ = runner::locatedDiagnostics(cursor_.trace());
  report(*error_, Severity::Error);
  report(*warning_, Severity::Warning);
  tellReading();
  offerPipeline();
  search_.cancel();
  if (runner::failedToParse(cursor_.trace()) && session_.request().toolchain.isOwn() &&
      !session_.document().modified() && !session_.input().isLog)
    offerToolchain();
}

void Notices::tellReading() {
  QStringList sentences;
  for (const trace::Diagnostic& each : diagnostics_)
    if (isNote(each))
      sentences << qt(each.text).section('\n', 0, 0);
  const bool hasDetails = !sentences.isEmpty();
  for (QString& sentence : sentences)
    sentence += sentence.endsWith('.') ? "" : ".";
  if (const input::Input& input = session_.input(); !input.note.isEmpty())
    sentences << "To open this, Lanescope " + input.note +
                     (input.stages.empty() ? ". The file is unchanged." : ".");
  told_ = sentences.join(' ');
  if (told_.isEmpty() || told_ == dismissed_)
    return reading_->hide();
  reading_->say(Banner::Tone::Note, told_, "Dismiss", hasDetails ? "Details" : "");
}

void Notices::offerToolchain() {
  search_.run(
      [input = session_.compiled(), said = diagnostics_](const std::stop_token& stop) {
        return runner::adviseOnReading(input, said, stop);
      },
      [this](const runner::ReadingAdvice& advice) {
        const std::filesystem::path& bin = advice.toolchain;
        offered_.front().toolchain = {bin};
        if (!advice.cause.empty())
          offer_->say(Banner::Tone::Note, oneLine(advice.cause));
        else if (bin.empty())
          offer_->say(
              Banner::Tone::Note,
              "If this was written for another version of LLVM, choose that toolchain above.");
        else
          offer_->say(Banner::Tone::Note,
                      "Another version of LLVM on this machine can read this file.",
                      "Use " + oneLine(bin.string()));
      });
}

void Notices::report(Banner& banner, Severity severity) {
  const auto counts = isOf(severity);
  const auto first = std::ranges::find_if(diagnostics_, counts);
  if (first == diagnostics_.end())
    return banner.setVisible(&banner == error_ && refused_);
  QString text = qt(first->text).section('\n', 0, 0);
  const trace::Place place = first->place;
  if (place.line > 0)
    text.prepend(QFileInfo(session_.input().name).fileName() +
                 QString(":%1:%2: ").arg(place.line).arg(place.column));
  if (const auto more = std::ranges::count_if(diagnostics_, counts) - 1; more > 0)
    text += QString("  (and %1 more)").arg(more);
  banner.say(severity == Severity::Error ? Banner::Tone::Error : Banner::Tone::Warning, text,
             place.line > 0 || first->function.valid() ? "Show" : "Details",
             severity == Severity::Error && runner::canReproduce(cursor_.trace())
                 ? "Save Reproducer…"
                 : "");
}

void Notices::tellVerdict(const Inspection& inspection) {
  const Report* report = inspection.report();
  if (!report || !isFailure(report->result.verdict))
    return verdict_->hide();
  const bool untrusted = report->result.verdict == lit::TestVerdict::Untrusted;
  verdict_->say(untrusted ? Banner::Tone::Warning : Banner::Tone::Error,
                (untrusted                  ? "The test was not run whole: "
                 : report->result.simulated ? "The test fails in the simulator: "
                                            : "The test fails: ") +
                    report->summary(),
                "Show",
                untrusted                                             ? "Trust…"
                : lit::scriptNamedBy(session_.input().text()).empty() ? ""
                                                                      : "Update Checks…");
}

void Notices::setGuided(bool guided) {
  guided_ = guided;
  offerPipeline();
}

void Notices::offerPipeline() {
  if (guided_)
    return offer_->hide();
  const trace::Trace& trace = cursor_.trace();
  offered_.assign(2, session_.request());
  if (trace.outcome() == trace::Outcome::Finished && !session_.input().isRecord() &&
      (explain::awaitsLowering(trace) ||
       (trace.stepCount() == 1 && explain::awaitsMapping(trace)))) {
    const auto offers = explain::loweringOffersFor(trace);
    for (std::size_t i = 0; i < offers.size(); ++i) {
      offered_[i].overrides.passes = offers[i].pipeline;
      offered_[i].lower.reset();
    }
    return offer_->say(Banner::Tone::Note,
                       explain::awaitsMapping(trace)
                           ? "Parallel loops can become GPU kernels:"
                           : "The GPU code is not lowered yet. For divergence, costs and assembly:",
                       "Lower to " + qt(offers[0].language),
                       offers.size() > 1 ? "Lower to " + qt(offers[1].language) : QString());
  }
  if (trace.outcome() != trace::Outcome::Finished || trace.stepCount() != 1 ||
      session_.input().isTrace() || !session_.plan().shown.empty() ||
      !session_.plan().invocation.passes.value_or("").empty())
    return offer_->hide();

  plan::Request& offered = offered_.front();
  if (session_.input().isMir()) {
    offered.lower = true;
    // llc dumps nothing after a printer, whose text is with step 0.
    return session_.plan().runLine != plan::Request::noRunLine
               ? offer_->hide()
               : offer_->say(
                     Banner::Tone::Note,
                     "There is no pass to step yet. Give -run-pass=NAME as a flag above, or:",
                     "Go on to assembly");
  }
  // A RUN line that cannot be stepped may still know the target.
  std::string triple = trace.module(trace.step(cursor_.step()).module).triple;
  const auto& runs = session_.runLines();
  const auto targeted = std::ranges::find_if(
      runs, [](const lit::RunLine& run) { return run.target.triple.has_value(); });
  const bool borrowsTarget = triple.empty() && targeted != runs.end();
  if (borrowsTarget) {
    offered.overrides.overrideWith(targeted->target);
    triple = targeted->target.triple.value_or("");
  }
  const std::string pipeline =
      (cursor_.isMlir() ? explain::suggestMlirPipelines() : explain::suggestPipelines(triple))
          .front();
  offered.overrides.passes = pipeline;

  QString text = "There is no pipeline to step yet.";
  if (!runs.empty() &&
      std::ranges::none_of(runs, [](const lit::RunLine& run) { return run.chief() != nullptr; }))
    text = "RUN line 1 cannot be stepped: " + oneLine(runs.front().obstacle) + '.';
  offer_->say(Banner::Tone::Note, text + " Choose a pipeline above, or:",
              "Run " + qt(pipeline) + (borrowsTarget ? " for " + oneLine(triple) : QString()));
}

} // namespace lanescope::app

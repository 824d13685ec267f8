#include "views/run/FindingsView.h"

#include "views/common/Text.h"
#include "views/waves/LanesLook.h"

#include <QScrollBar>

namespace lanescope::views {

using explain::Prose;
using Style = explain::Paragraph::Style;

namespace {

std::string whereIs(const launch::Sighting& seen) {
  const launch::Place place = seen.place();
  return place.line > 0         ? "line " + std::to_string(place.line)
         : !place.value.empty() ? place.value
                                : place.instruction;
}

} // namespace

FindingsView::FindingsView(Cursor& cursor) : ProseView(cursor), cursor_(cursor) {
  setObjectName("Findings");
  setAccessibleName("Findings");
  actionOf = [this](std::size_t link) { return actions_.at(link); };
}

explain::Phrase FindingsView::link(std::string text, std::function<void()> action) {
  actions_.push_back(std::move(action));
  return {std::move(text), explain::Link()};
}

explain::Phrase FindingsView::linkTo(std::string text, LaunchId launch,
                                     const launch::Sighting& seen, trace::StepIndex step) {
  return link(std::move(text), [this, launch, seen, step] {
    if (cursor_.runs()->step != step)
      cursor_.moveTo(step);
    cursor_.runs().goTo(launch, seen);
  });
}

void FindingsView::tell(Prose& prose, const launch::Finding& finding, LaunchId launch,
                        trace::StepIndex step) {
  const std::string kind(nameOf(finding.kind));
  std::string sentence =
      sentenceOf(finding) +
      (finding.count > 1 ? " (the first of " + std::to_string(finding.count) + ")." : ".");
  sentence[0] = finding.launch ? 'T' : sentence[0];
  explain::Paragraph& text = prose.add();
  explain::Phrase head = finding.launch
                             ? linkTo(kind + " at " + whereIs(finding.at), launch, finding.at, step)
                             : explain::Phrase{kind};
  head.strong = true;
  text << head << ". " << sentence;
  if (finding.other)
    text << " See "
         << linkTo(std::string(nameOfOther(finding.kind)) + ", at " + whereIs(*finding.other),
                   launch, *finding.other, step)
         << ".";
  if (finding.kind == launch::FindingKind::NotUniform)
    text << " "
         << link("Why LLVM says so",
                 [this, launch, finding, step] {
                   cursor_.moveTo(step);
                   cursor_.runs().goTo(launch, finding.at);
                   Q_EMIT cursor_.explanationRequested();
                 })
         << " · " << link("Save as a test…", [this, finding, step] {
              Q_EMIT cursor_.runs().testRequested(finding, step);
            });
  if (taught_.insert(finding.kind).second)
    prose.add(Style::Aside) << lessonOf(finding.kind);
}

void FindingsView::tell(Prose& prose, const runs::Verdict& verdict) {
  const LaunchId launch{cursor_.runs()->bisected, verdict.launch};
  prose.add(Style::Heading) << "Bisection";
  for (const std::string& paragraph : verdict.paragraphs)
    prose.add() << paragraph;
  if (!verdict.step.valid())
    return;
  explain::Paragraph& links = prose.add();
  links << link("Show the diff", [this, step = verdict.step] {
    cursor_.unpin();
    cursor_.moveTo(step);
    Q_EMIT cursor_.listingRequested();
    Q_EMIT cursor_.overviewRequested();
  });
  if (verdict.value && verdict.value->store)
    links << " · "
          << linkTo("Go to that store", launch, *verdict.value->store, verdict.value->stepOfStore);
  if (!verdict.fresh.empty())
    links << " · "
          << linkTo("Go to the new finding", launch, verdict.fresh.front().at, verdict.step);
}

void FindingsView::tell(Prose& prose, std::size_t run) {
  constexpr std::size_t mostListed = 100;
  const Runs& runs = cursor_.runs();
  const runs::Execution& execution = *runs->executions[run];
  // The chosen launch has run again at the cursor's step.
  const runs::Profile* const here = runs->chosen ? runs.profile() : nullptr;
  const std::size_t chosen = here ? runs->chosen.value_or(LaunchId()).launch : 0;
  std::vector<launch::Finding> all =
      here ? here->launch().findings : std::vector<launch::Finding>();
  for (launch::Finding& finding : all)
    finding.launch = chosen;
  const std::size_t own = all.size();
  std::ranges::copy_if(execution.findings(), std::back_inserter(all),
                       [&](const launch::Finding& each) { return !here || each.launch != chosen; });
  for (std::size_t i = 0; i < std::min(all.size(), mostListed); ++i) {
    const launch::Finding& finding = all[i];
    if (finding.launch && execution.launches.size() > 1 &&
        (i == 0 || all[i - 1].launch != finding.launch))
      prose.add(Style::Heading)
          << "Launch " + std::to_string(*finding.launch + 1) + ", " +
                 nameOfKernel(cursor_, execution.launches[*finding.launch].kernel).toStdString();
    tell(prose, finding, {run, finding.launch.value_or(0)},
         i < own ? here->step() : execution.step);
  }
  if (all.size() > mostListed)
    prose.add(Style::Aside) << std::to_string(all.size() - mostListed) + " more are not listed.";
  for (const launch::Failure& failure : execution.failures)
    prose.add(Style::Warning) << (failure.stack.empty() ? ""
                                                        : "At " + whereIs({failure.stack}) + ": ")
                              << failure.text;
  for (const std::string& note : execution.notes)
    prose.add(Style::Aside) << note;
}

void FindingsView::refresh() {
  const Runs& runs = cursor_.runs();
  actions_.clear();
  taught_.clear();
  Prose prose;
  for (const QString& line : runs->failure.split('\n', Qt::SkipEmptyParts))
    prose.add(Style::Warning) << line.toStdString();
  if (const auto& verdict = runs->verdict)
    tell(prose, *verdict);
  if (!runs->executions.empty())
    tell(prose, runs->chosen.value_or(LaunchId{runs->executions.size() - 1}).run);
  hasNews_ = !prose.paragraphs.empty();
  const int scrolled = verticalScrollBar()->value();
  setProse(prose);
  verticalScrollBar()->setValue(scrolled);
}

} // namespace lanescope::views

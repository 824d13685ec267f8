#include "views/why/WhyPane.h"

#include "core/diff/History.h"
#include "core/explain/Naming.h"
#include "core/explain/Narrator.h"
#include "core/explain/Overview.h"
#include "core/explain/SourceMap.h"
#include "core/explain/WhyResource.h"
#include "core/explain/WhyValue.h"
#include "core/job/Slots.h"
#include "core/runner/Inquiries.h"
#include "core/work/Stop.h"
#include "views/common/Text.h"

#include <QLabel>
#include <QScrollBar>
#include <QToolButton>

namespace lanescope::views {
namespace {

using namespace trace;
using explain::Prose;
using Style = explain::Paragraph::Style;

/// A picture of every function is kept for each round, so a very deep chain is cut short.
constexpr std::size_t mostRoundsPlayed = 100;

struct Answer {
  Prose prose;
  Prose states;
  bool notReplayed = false;
  std::size_t beforeHistory = 0;
};

const explain::Rule* ruleOf(const Cursor& cursor) {
  const bool llvm =
      cursor.hasStep() && cursor.trace().step(cursor.step()).language == Language::Llvm;
  return llvm ? explain::findRule(cursor.trace(), cursor.colouring().attribute) : nullptr;
}

Playback pictureOf(const explain::Replay& replay, std::size_t round) {
  const explain::Rule& rule = replay.rule();
  const auto symbol = [&](explain::FunctionIndex index) {
    return replay.program()[index].facts->symbol;
  };
  Playback picture{&rule};
  const std::vector<explain::State> states = replay.statesAfter(round);
  for (explain::FunctionIndex function = 0; function < states.size(); ++function)
    if (replay.applies(function))
      picture.states[symbol(function)] = states[function];
  for (std::size_t i = 0; round > 0 && i < replay.rounds()[round - 1].size(); ++i) {
    const explain::Flow& flow = replay.rounds()[round - 1][i];
    const bool downwards = rule.direction == explain::Rule::Direction::CallerToCallee;
    picture.travelling[downwards ? std::pair(symbol(flow.from), symbol(flow.to))
                                 : std::pair(symbol(flow.to), symbol(flow.from))] =
        rule.spell(flow.value);
    if (flow.after != flow.before)
      picture.changed.insert(symbol(flow.to));
  }
  return picture;
}

/// Of two long lists, such as a target's features, only what is not in both.
std::string briefly(const std::string& before, const std::string& after) {
  constexpr std::size_t longest = 40;
  const auto only = [&](const std::string& own, const std::string& other) {
    QStringList items = qt(own).split(',');
    for (const QString& item : own.size() > longest ? qt(other).split(',') : QStringList())
      items.removeOne(item);
    return (own.size() > longest ? "… " : "") + items.join(',').toStdString();
  };
  return only(before, after) + " → " + only(after, before);
}

Prose tellDifferences(const Cursor& cursor) {
  constexpr std::size_t mostListed = 12;
  const auto& differences = cursor.computed().differencesOf(
      text::Names(cursor.trace(), cursor.step()).of(cursor.function()));
  Prose prose;
  prose.add()
      << explain::Naming(cursor.trace(), cursor.step(), cursor.step()).function(cursor.function())
      << (differences.empty() ? " is the same in both runs."
                              : " differs, from the baseline to this run:");
  for (const diff::Difference& each :
       std::span(differences).first(std::min(differences.size(), mostListed)))
    if (each.what == diff::Difference::What::Text)
      prose.add(Style::Item) << "its code; see Compare";
    else if (each.what == diff::Difference::What::Attribute ||
             each.what == diff::Difference::What::Resource)
      prose.add(Style::Item) << each.subject + ": "
                             << explain::strong(briefly(spell(each, each.a), spell(each, each.b)));
    else
      prose.add(Style::Item) << (each.kind ? textOf(*each.kind).name : nameOf(each.what)) << " "
                             << explain::strong(spell(each, each.a) + " → " + spell(each, each.b))
                             << "  " << each.subject;
  return prose;
}

/// For a function as a whole: where its divergence starts, or where its cost lies.
Prose summarise(const Trace& trace, explain::Snapshot at, bool cost) {
  constexpr std::size_t mostListed = 8;
  const Version* found = trace.versionAt(at.function, at.step);
  if (!found || !found->analysed)
    return {
        {{Style::Aside, {{"LLVM gives divergence and costs for functions defined in LLVM IR."}}}}};
  const Version& version = *found;
  const explain::Naming naming(trace, at.step, at.step);
  const Body body = trace.body(version);
  std::vector<std::pair<std::int64_t, std::uint32_t>> picked;
  for (std::uint32_t i = 0; i < body.instructions.size(); ++i)
    if (const Instruction& each = body.instructions[i];
        cost || each.seed == Seed::SourceOfDivergence)
      picked.emplace_back(cost               ? -each.costs[CostKind::Throughput].value
                          : each.onlyCaution ? 1
                                             : 0,
                          i);
  std::ranges::sort(picked);

  Prose prose;
  const std::int64_t count =
      cost ? version.totals.costs[CostKind::Throughput] : version.totals.divergent();
  prose.add() << naming.function(at.function) << " has "
              << explain::strong(cost ? "a throughput cost of " + std::to_string(count)
                                      : std::to_string(count) + " divergent")
              << (cost         ? ". The most is in:"
                  : count == 0 ? " values."
                               : " values and branches. They start at:");
  const explain::SourceMap source(trace);
  for (const Argument& argument : body.arguments)
    if (!cost && argument.seed == Seed::SourceOfDivergence)
      prose.add(Style::Item) << explain::Phrase{
          source.spell(argument.name, {}), explain::Link{.value = {.argument = argument.name}}};
  for (const auto& [weight, index] : std::span(picked).first(std::min(picked.size(), mostListed))) {
    explain::Phrase phrase = naming.instruction(at.function, index);
    if (trace.origin().gpuSource)
      phrase.text = source.spell(explain::briefText(body, index),
                                 naming.valueAt(at.function, index).instruction);
    prose.add(Style::Item) << (cost ? std::to_string(-weight) + ": " : "") << phrase
                           << (!cost && body.instructions[index].onlyCaution
                                   ? " (only LLVM's caution)"
                                   : "");
    prose.evidence.values.insert(naming.valueAt(at.function, index));
  }
  return prose;
}

Answer explainValue(const Trace& trace, explain::Snapshot at, const explain::ValueRef& value) {
  Prose prose;
  if (auto answer = explain::whyValue(trace, at.step, at.function, value))
    prose = std::move(answer->prose);
  else
    prose.add() << "The selected value does not exist at this step.";
  const std::size_t beforeHistory = prose.paragraphs.size();
  if (value.instruction.valid())
    diff::tellHistory(trace, diff::historyOf(trace, at.function, value.instruction), prose);
  return {.prose = std::move(prose), .beforeHistory = beforeHistory};
}

Answer explainFunction(const Trace& trace, explain::Snapshot at, const Colouring& colouring) {
  if (colouring.kind == Colouring::Kind::Resource)
    return {explain::whyResource(trace, at.function, colouring.resource).prose};
  Answer answer;
  if (colouring.kind == Colouring::Kind::Attribute) {
    auto found = explain::whyAttribute(trace, at.step, at.function, colouring.attribute);
    answer = {std::move(found.prose), std::move(found.states), !found.replay};
  } else {
    answer.prose = summarise(trace, at, colouring.kind == Colouring::Kind::Cost);
  }
  if (trace.outcome() != Outcome::Running)
    explain::tellOverview(trace, at.function, answer.prose);
  return answer;
}

/// An instruction's history takes a listing of each version of its function.
bool hasLongHistory(const Cursor& cursor) {
  constexpr std::int64_t fewInstructions = 1500;
  std::int64_t sum = 0;
  for (const Change& change : cursor.trace().history(cursor.function()))
    sum += change.version.valid() ? cursor.trace().version(change.version).totals.instructions : 0;
  return sum > fewInstructions;
}

} // namespace

WhyPane::WhyPane(Cursor& cursor)
    : Pane(cursor, "Why"), text_(new ProseView(cursor)),
      replay_(
          makeToggle("Replay", "Play the attribute's propagation in the graph, round by round")),
      earlier_(makeButton("Previous round", "Previous round", "previous")),
      later_(makeButton("Next round", "Next round", "next")),
      states_(makeToggle("States", "The Attributor's own final states for this function")),
      ask_(makeButton("Ask LLVM", "Why it costs what it does, and why it was not optimised. In a "
                                  "module this large that takes a while")),
      subject_(new ElidedLabel("Why subject", QPalette::PlaceholderText)), position_(new QLabel) {
  position_->setObjectName("Round");
  QHBoxLayout* header = addHeader();
  header->addWidget(subject_, 1);
  for (QWidget* control :
       std::initializer_list<QWidget*>{earlier_, position_, later_, states_, ask_, replay_})
    header->addWidget(control);
  addBody(text_);

  player_.setInterval(std::chrono::milliseconds(1600));
  job::listen(&player_, &QTimer::timeout, this,
              [this] { round_ + 1 < rounds_.size() ? showRound(round_ + 1) : player_.stop(); });
  job::listen(replay_, &QToolButton::clicked, this, &WhyPane::setReplaying);
  job::listen(states_, &QToolButton::toggled, this, &WhyPane::invalidate);
  job::listen(ask_, &QToolButton::clicked, this, &WhyPane::inquire);
  for (const auto& [button, direction] : {std::pair(earlier_, -1), {later_, 1}})
    job::listen(button, &QToolButton::clicked, this, [this, by = direction] {
      player_.stop();
      showRound(round_ + static_cast<std::size_t>(by));
    });
  for (const auto signal : {&Cursor::selected, &Cursor::recoloured})
    job::listen(&cursor, signal, this, &WhyPane::invalidate);
  // The history that it tells grows with the run.
  job::listen(&cursor, &Cursor::grew, this, [this] {
    if (cursor_.trace().outcome() != Outcome::Running)
      invalidate();
  });
}

void WhyPane::refresh() {
  player_.stop();
  rounds_.clear();
  for (QWidget* control :
       std::initializer_list<QWidget*>{earlier_, position_, later_, states_, ask_})
    control->hide();
  replay_->setChecked(false);
  const bool exists = cursor_.trace().versionAt(cursor_.function(), cursor_.step()) ||
                      cursor_.trace().versionBefore(cursor_.function(), cursor_.step());
  replay_->setEnabled(exists && ruleOf(cursor_));
  const bool ofAttribute = exists && !cursor_.value().valid() && !cursor_.isMlir() &&
                           cursor_.colouring().kind == Colouring::Kind::Attribute;
  subject_->setText(ofAttribute ? oneLine(cursor_.colouring().attribute) : QString());
  job_->cancel();
  inquiry_->cancel();
  if (!exists && !cursor_.value().valid())
    return present(
        {{{Style::Aside,
           {{cursor_.hasStep() ? "Select a function, an attribute or an instruction." : ""}}}}});
  if (!cursor_.value().valid() && cursor_.colouring().kind == Colouring::Kind::Difference)
    return present(tellDifferences(cursor_));
  cursor_.read(
      *job_,
      cursor_.computed().moduleIsLarge() || cursor_.computed().functionIsLarge() ||
          hasLongHistory(cursor_),
      [at = cursor_.snapshot(), value = cursor_.value(),
       colouring = cursor_.colouring()](const Trace& trace) {
        return value.valid() ? explainValue(trace, at, value)
                             : explainFunction(trace, at, colouring);
      },
      [this](Answer answer) {
        const auto [prose, states, notReplayed, beforeHistory] = std::move(answer);
        replay_->setEnabled(replay_->isEnabled() && !notReplayed);
        states_->setVisible(!states.paragraphs.empty());
        present(states_->isChecked() && !states_->isHidden() ? states : prose);
        beforeHistory_ = beforeHistory;
        const Version* const version =
            cursor_.trace().versionAt(cursor_.function(), cursor_.step());
        if (cursor_.value().valid() && version && version->language == Language::Llvm)
          cursor_.computed().moduleIsLarge() ? ask_->show() : inquire();
      });
}

void WhyPane::inquire() {
  ask_->hide();
  const explain::ValueRef& value = cursor_.value();
  cursor_.read(
      *inquiry_, true,
      [at = cursor_.snapshot(),
       wonder = runner::Wonder{value, cursor_.computed().sourceMap().lineOf(value.instruction),
                               value.instruction}](const Trace& trace) {
        try {
          return runner::inquire(trace, at, wonder, work::stopToken());
        } catch (const std::runtime_error& error) {
          return std::vector{runner::Explanation{.prose = {{{Style::Aside, {{error.what()}}}}}}};
        }
      },
      [this](const std::vector<runner::Explanation>& answers) {
        Prose prose = prose_;
        auto place = prose.paragraphs.begin() + static_cast<std::ptrdiff_t>(beforeHistory_);
        for (const runner::Explanation& answer : answers) {
          const std::vector<explain::Paragraph>& more = answer.prose.paragraphs;
          place = prose.paragraphs.insert(place, more.begin(), more.end()) + std::ssize(more);
          prose.evidence.values.insert(answer.prose.evidence.values.begin(),
                                       answer.prose.evidence.values.end());
        }
        const int scrolled = text_->verticalScrollBar()->value();
        present(prose);
        text_->verticalScrollBar()->setValue(scrolled);
      });
}

void WhyPane::present(const Prose& prose) {
  prose_ = prose;
  text_->setProse(prose);
  cursor_.light(cursor_.pinned() ? prose.evidence : explain::Evidence());
}

void WhyPane::setReplaying(bool replaying) {
  const explain::Rule* rule = ruleOf(cursor_);
  if (!replaying || !rule)
    return invalidate();
  // The graph must show the functions that the pass saw, those that it deletes included.
  const StepIndex pass =
      explain::findPropagatingStep(cursor_.trace(), *rule, cursor_.function(), cursor_.step());
  if (pass.valid())
    cursor_.moveTo(pass);
  job_->cancel();
  inquiry_->cancel();
  const explain::Replay replay(cursor_.trace(), pass.valid() ? stepBefore(pass) : cursor_.step(),
                               *rule);
  for (std::size_t round = 0; round <= std::min(replay.rounds().size(), mostRoundsPlayed);
       ++round) {
    Prose prose = explain::narrateRound(cursor_.trace(), cursor_.step(), replay, round);
    explain::Paragraph heading{Style::Aside};
    heading << "Our replay of " + std::string(rule->pass) + ", from the IR before it. "
            << (round > 0                 ? rule->law
                : replay.rounds().empty() ? "Nothing travels here."
                                          : "This is how it starts:");
    prose.paragraphs.insert(prose.paragraphs.begin(), heading);
    rounds_.emplace_back(std::move(prose), pictureOf(replay, round));
  }
  replay_->setChecked(true);
  states_->hide();
  for (QWidget* control : std::initializer_list<QWidget*>{earlier_, position_, later_})
    control->show();
  showRound(0);
  player_.start();
}

void WhyPane::showRound(std::size_t round) {
  round_ = round;
  position_->setText(QString("round %1 of %2").arg(round).arg(rounds_.size() - 1));
  earlier_->setEnabled(round > 0);
  later_->setEnabled(round + 1 < rounds_.size());
  text_->setProse(rounds_.at(round).first);
  cursor_.light(rounds_[round].first.evidence, rounds_[round].second);
}

} // namespace lanescope::views

#include "views/registers/RegistersPane.h"

#include "core/explain/Naming.h"
#include "core/job/Slots.h"
#include "core/target/Target.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Text.h"
#include "views/registers/PressureChart.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace lanescope::views {

using namespace trace;

RegistersPane::RegistersPane(Cursor& cursor)
    : Pane(cursor, "Registers"),
      caption_(new ElidedLabel("Charted step", QPalette::PlaceholderText)),
      demand_(makeButton("Before allocation",
                         "Go to the step that shows what the allocator was asked to fit")),
      chart_(new PressureChart) {
  QHBoxLayout* numbers = addHeader();
  for (const target::ResourceName& each : target::resourceNames()) {
    QToolButton* number = numbers_.emplace_back(makeButton(each.heading, "Why?"));
    number->setObjectName(QString("Resource ") + each.key);
    number->setAutoRaise(false);
    number->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    numbers->addWidget(number, 1);
    job::listen(number, &QToolButton::clicked, this,
                [this, resource = each.resource] { cursor_.askWhy(cursor_.function(), resource); });
  }
  addBody(chart_);
  QHBoxLayout* footer = addHeader();
  footer->addWidget(caption_, 1);
  footer->addWidget(demand_);

  job::listen(demand_, &QToolButton::clicked, this, [this] {
    const explain::Snapshot demand = explain::beforeAllocation(cursor_.trace(), cursor_.function());
    cursor_.follow({demand.step, demand.function});
  });
  job::listen(chart_, &PressureChart::picked, this, [this](std::uint32_t position) {
    cursor_.follow({shown_.step, shown_.function,
                    explain::Naming(cursor_.trace(), shown_.step, shown_.step)
                        .valueAt(shown_.function, position)});
    Q_EMIT cursor_.explanationRequested();
  });
  job::listen(&cursor, &Cursor::selected, this, &RegistersPane::invalidate);
  followAssembly();
}

bool RegistersPane::applies() const {
  const Trace& trace = cursor_.trace();
  if (!cursor_.hasStep())
    return false;
  const Step& last = trace.step(trace.lastStep());
  return (last.language == Language::Mir || cursor_.reachesAssembly()) &&
         target::familyOf(trace.module(last.module).triple) != target::Family::Other;
}

explain::Snapshot RegistersPane::charted() const {
  const Version* version = cursor_.trace().versionAt(cursor_.function(), cursor_.step());
  return version && version->language == Language::Mir
             ? cursor_.snapshot()
             : explain::lastIn(cursor_.trace(), cursor_.function(), Language::Asm);
}

void RegistersPane::showResources() {
  const explain::Snapshot end = explain::lastIn(cursor_.trace(), cursor_.function(), Language::Asm);
  const Version* version = cursor_.trace().versionAt(end.function, end.step);
  const auto telling = version ? tellingResourcesOf(*version) : std::vector<target::Resource>();
  for (const target::ResourceName& each : target::resourceNames()) {
    QToolButton* number = numbers_.at(static_cast<std::size_t>(each.resource));
    number->setVisible(std::ranges::count(telling, each.resource) > 0);
    const std::int64_t amount = version ? target::amountOf(*version, each.resource).value_or(0) : 0;
    const bool bytes = std::string_view(each.unit).starts_with("bytes");
    number->setText((each.resource == target::Resource::DynamicStack
                         ? "yes"
                         : qt(target::withCommas(amount)) + (bytes ? " B" : "")) +
                    '\n' + each.heading);
    number->setToolTip("Why " + qt(target::spell(each.resource, amount)) + '?');
  }
}

void RegistersPane::refresh() {
  const Trace& trace = cursor_.trace();
  showResources();
  shown_ = charted();
  const Version* version = trace.versionAt(shown_.function, shown_.step);
  const bool ptx = version && target::isNvptx(trace.module(trace.step(shown_.step).module).triple);
  chart_->load(version ? trace.body(*version) : Body(), version ? version->target : Target(),
               !version ? "Select a function that has machine code"
               : !ptx   ? "Live registers are known once each has a class, where the built-in back "
                          "end has run"
               : version->resources.empty()
                   ? "PTX has virtual registers. The real ones are for ptxas to choose, which was "
                     "not found or could not compile this"
                   : "PTX has virtual registers. ptxas chose the real ones, and does not say where "
                     "they are live");
  chart_->setMarked(
      explain::relativesOf(trace, cursor_.value().instruction, cursor_.step(), shown_));
  caption_->setText(
      !version || !version->peak ? QString()
      : version->language == Language::Asm
          ? "Live registers in the assembly"
          : "Live registers after " +
                qt(explain::Naming(trace, shown_.step, shown_.step).step(shown_.step).text));
  demand_->setVisible(explain::beforeAllocation(trace, cursor_.function()).valid());
}

} // namespace lanescope::views

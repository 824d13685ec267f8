#include "views/ir/CpuBox.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"

namespace lanescope::views {

using namespace trace;

CpuBox::CpuBox(Cursor& cursor) : cursor_(cursor) {
  setObjectName("Second CPU");
  setAccessibleName("Second CPU");
  setMaxVisibleItems(20);
  setToolTip("Show a second CPU's costs beside these");
  addItem("vs CPU…");
  job::listen(this, &QComboBox::currentIndexChanged, this, &CpuBox::changed);
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    job_.cancel();
    question_.reset();
  });
  job::listen(&catalog_, &runner::Catalog::ready, this,
              [this](const QStringList&, const QStringList& cpus) {
                const QSignalBlocker quiet(this);
                while (count() > 1)
                  removeItem(1);
                addItems(cpus);
                setCurrentIndex(0);
              });
}

bool CpuBox::load(IrModel& model) {
  const Trace& trace = cursor_.trace();
  const Change* state = trace.stateAt(cursor_.function(), cursor_.step());
  const Version* version = state ? &trace.version(state->version) : nullptr;
  const bool applies = version && version->language == Language::Llvm && !version->declaration &&
                       !trace.module(cursor_.module()).triple.empty();
  setVisible(applies);
  if (applies)
    catalog_.request(plan::Tool::Opt, qt(trace.module(cursor_.module()).triple));
  if (!applies || currentIndex() <= 0)
    return false;
  if (const std::pair question(cursor_.step(), currentText());
      std::exchange(question_, question) != question) {
    answer_.clear();
    job_.run(
        [ask = runner::askForCpu(trace, cursor_.step(), cursor_.toolchain,
                                 currentText().toStdString())](const std::stop_token& stop) {
          try {
            return std::pair(ask(stop), QString());
          } catch (const std::runtime_error& error) {
            return std::pair(std::vector<dump::Analysed>(), qt(error.what()));
          }
        },
        [this](const auto& result) {
          answer_ = result.first;
          setToolTip(asToolTip(result.second.isEmpty() ? "Show a second CPU's costs beside these"
                                                       : result.second));
          Q_EMIT changed();
        });
  }
  const auto found = std::ranges::find(answer_, state->version, &dump::Analysed::id);
  if (found == answer_.end())
    return false;
  model.loadPair(
      diff::listFunction(trace, cursor_.snapshot(), found->body),
      diff::listFunction(trace, cursor_.function(), cursor_.step()), "on " + currentText(),
      "on " + (version->target.cpu.empty() ? "the default CPU" : oneLine(version->target.cpu)),
      version->target.hasDivergence);
  return true;
}

} // namespace lanescope::views

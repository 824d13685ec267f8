// Chooses a second CPU, and gets the present step's costs for it.
#pragma once

#include "core/job/Job.h"
#include "core/runner/Catalog.h"
#include "core/runner/FactFinder.h"
#include "views/common/Cursor.h"
#include "views/listing/IrModel.h"

#include <QComboBox>

namespace lanescope::views {

class CpuBox : public QComboBox {
  Q_OBJECT

public:
  explicit CpuBox(Cursor& cursor);

  /// Sets the other CPU's facts beside the function's own. False while there are none, in which
  /// case they are sent for.
  bool load(IrModel& model);
  bool settled() const { return !job_.busy(); }

Q_SIGNALS:
  void changed();

private:
  Cursor& cursor_;
  runner::Catalog catalog_;
  /// What `answer_` is, or will be, the answer to.
  std::optional<std::pair<trace::StepIndex, QString>> question_;
  std::vector<dump::Analysed> answer_;
  job::Job job_;
};

} // namespace lanescope::views

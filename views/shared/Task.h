// Reads the cursor's trace for a pane: at once where that is quick, and otherwise off the window's
// thread, so that the pane keeps what it shows until the result is ready.
#pragma once

#include "views/shared/Cursor.h"

#include <QThreadPool>
#include <functional>

namespace lanescope::views {

class Task : public QObject {
  Q_OBJECT
public:
  Task(const Cursor& cursor, QObject* parent);

  /// `work` takes the trace, and must touch nothing else that is shared. `done` gets its result,
  /// unless the task has been run again or the trace replaced by then.
  template <typename Work, typename Done>
  void run(bool slow, const Work& work, const Done& done) {
    start(slow, [work, done](const trace::Trace& trace) -> std::function<void()> {
      return [done, result = std::make_shared<decltype(work(trace))>(work(trace))] {
        done(std::move(*result));
      };
    });
  }

  void cancel();
  bool busy() const { return busy_; }

private:
  void start(bool slow, const std::function<std::function<void()>(const trace::Trace&)>& work);

  const Cursor& cursor_;
  unsigned number_ = 0;
  bool busy_ = false;
  QThreadPool worker_;
};

/// Frees something large off the window's thread.
void discard(std::shared_ptr<const void> garbage);

} // namespace lanescope::views

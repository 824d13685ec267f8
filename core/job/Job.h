// The one way in which work leaves the thread of the window or command. Starting again, cancelling
// or destroying a job asks its work to stop and drops the result. Nobody waits for it, so work must
// own all that it touches: it may outlive whoever started it.
//
//   job_.read(trace, slow, [at](const Trace& trace) { return explain(trace, at); },
//             [this](Prose prose) { show(prose); });
#pragma once

#include "core/trace/Loan.h"

#include <QObject>
#include <chrono>
#include <functional>
#include <stop_token>

namespace lanescope::job {

/// Lowers the calling thread's priority. Two panes that read at once would otherwise take both
/// cores of a laptop while the window paints.
void giveWay();

class Job : public QObject {
  Q_OBJECT
public:
  /// Runs a function on the job's own thread, unless the work has been overtaken by then.
  using Post = std::function<void(std::function<void()>)>;

  explicit Job(QObject* parent = nullptr);
  ~Job() override;

  /// `work` may post any number of times. What it returns is posted last, by when the job is no
  /// longer busy. Its token is also that of work::checkStop(). If it throws, that is a failure as
  /// of a slot (Slots.h).
  void start(std::function<std::function<void()>(const std::stop_token&, const Post&)> work);

  /// `done` gets what `work` returns.
  template <typename Work, typename Done>
  void run(Work work, Done done) {
    start([work = std::move(work), done = std::move(done)](const std::stop_token& stop,
                                                           const Post&) mutable {
      return [done, result = std::make_shared<decltype(work(stop))>(work(stop))] {
        done(std::move(*result));
      };
    });
  }

  /// As run(), for work that reads a trace, and whose result does not point into it. Unless it is
  /// `slow` it is done at once, so that a pane never shows a step late.
  template <typename Work, typename Done>
  void read(const std::shared_ptr<const trace::Trace>& trace, bool slow, Work work, Done done) {
    cancel();
    if (!slow)
      return done(work(*trace));
    run(
        [work = std::move(work),
         loan = std::make_shared<trace::Loan>(trace)](const std::stop_token&) {
          giveWay();
          return work(loan->trace());
        },
        std::move(done));
  }

  void cancel();
  bool busy() const { return busy_; }

private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::stop_source stop_;
  bool busy_ = false;
};

/// Frees something large on another thread.
void discard(std::shared_ptr<const void> garbage);

/// For the end of the process: gives cancelled work a moment to remove its scratch files. Returns
/// whether all has ended.
bool windDown(std::chrono::milliseconds patience);

} // namespace lanescope::job

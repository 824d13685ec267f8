// Work off the window's thread. Starting again stops the work before, and drops its result.
#pragma once

#include <QObject>
#include <functional>
#include <thread>

namespace lanescope::views {

class Job : public QObject {
public:
  /// Runs a function on the window's thread, unless the job has been overtaken by then.
  using Post = std::function<void(std::function<void()>)>;

  ~Job() override { worker_ = {}; }

  /// `work` must heed the token within moments, and must not throw.
  void start(std::function<void(const std::stop_token&, const Post&)> work) {
    cancel();
    busy_ = true;
    worker_ =
        std::jthread([this, number = number_, work = std::move(work)](const std::stop_token& stop) {
          const Post post = [&](std::function<void()> act) {
            QMetaObject::invokeMethod(
                this,
                [this, number, act = std::move(act)] {
                  if (number == number_)
                    act();
                },
                Qt::QueuedConnection);
          };
          work(stop, post);
        });
  }

  /// `done` gets what `work` returns, by when the job is no longer busy.
  template <typename Work, typename Done>
  void run(const Work& work, const Done& done) {
    start([this, work, done](const std::stop_token& stop, const Post& post) {
      post([this, done, result = work(stop)] {
        finish();
        done(result);
      });
    });
  }

  /// For work that was given to start(), to post as its last act.
  void finish() { busy_ = false; }
  bool busy() const { return busy_; }

  void cancel() {
    ++number_;
    busy_ = false;
    worker_ = {};
  }

private:
  unsigned number_ = 0;
  bool busy_ = false;
  std::jthread worker_;
};

} // namespace lanescope::views

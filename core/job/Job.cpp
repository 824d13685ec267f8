#include "core/job/Job.h"

#include "core/job/Slots.h"
#include "core/work/Stop.h"

#include <sys/resource.h>
#include <unistd.h>

#include <QCoreApplication>
#include <condition_variable>
#include <deque>
#include <thread>

namespace lanescope::job {
namespace {

/// Counts the threads that are at work.
struct Crew {
  std::mutex mutex;
  std::condition_variable idle;
  int working = 0;
};

/// Never destroyed, since a thread may end after main().
Crew& crew() {
  static auto* const only = new Crew;
  return *only;
}

void detach(std::function<void()> work) {
  const std::scoped_lock lock(crew().mutex);
  std::thread([work = std::move(work)]() mutable {
    std::exchange(work, nullptr)();
    std::unique_lock ending(crew().mutex);
    --crew().working;
    std::notify_all_at_thread_exit(crew().idle, std::move(ending));
  }).detach();
  ++crew().working;
}

} // namespace

void giveWay() {
  constexpr int lower = 5;
  // On Linux, each thread has a priority of its own.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + lower);
}

struct Job::Shared {
  /// One for the work, and one for work that was cancelled and has not noticed yet.
  static constexpr int mostThreads = 2;

  std::function<void()> takeNext() {
    const std::scoped_lock lock(mutex);
    threads -= next ? 0 : 1;
    return std::exchange(next, nullptr);
  }

  /// Qt's queue only wakes the owner. What is posted goes by a lock that ThreadSanitizer can see.
  void post(const std::stop_token& stop, std::function<void()> act) {
    const std::scoped_lock lock(mutex);
    if (!inbox || stop.stop_requested())
      return;
    posted.emplace_back(stop, std::move(act));
    QCoreApplication::postEvent(inbox, new QEvent(QEvent::User));
  }

  class Inbox : public QObject {
  public:
    Inbox(Shared& shared, QObject* parent) : QObject(parent), shared_(shared) {}

  protected:
    void customEvent(QEvent*) override {
      std::unique_lock lock(shared_.mutex);
      auto [stop, act] = std::move(shared_.posted.front());
      shared_.posted.pop_front();
      lock.unlock();
      if (stop.stop_requested())
        discard(std::make_shared<std::function<void()>>(std::move(act)));
      else
        guarded(std::move(act))();
    }

  private:
    Shared& shared_;
  };

  Inbox* inbox = nullptr;
  std::deque<std::pair<std::stop_token, std::function<void()>>> posted;
  std::mutex mutex;
  std::function<void()> next;
  int threads = 0;
};

Job::Job(QObject* parent) : QObject(parent), shared_(std::make_shared<Shared>()) {
  shared_->inbox = new Shared::Inbox(*shared_, this);
}

Job::~Job() {
  cancel();
  std::unique_lock lock(shared_->mutex);
  shared_->inbox = nullptr;
  const auto dropped = std::exchange(shared_->posted, {});
  lock.unlock();
}

void Job::start(std::function<std::function<void()>(const std::stop_token&, const Post&)> work) {
  cancel();
  busy_ = true;
  const std::scoped_lock lock(shared_->mutex);
  // `this` is touched only in what is posted, which runs only while the job lives.
  shared_->next = [this, shared = shared_.get(), stop = stop_.get_token(), work = std::move(work)] {
    const work::StopScope scope(stop);
    std::function<void()> last;
    try {
      last = work(stop, std::bind_front(&Shared::post, shared, stop));
    } catch (const std::exception&) {
      last = [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
    shared->post(stop, [this, last = std::move(last)] {
      busy_ = false;
      last();
    });
  };
  if (shared_->threads == Shared::mostThreads)
    return;
  detach([shared = shared_] {
    while (const std::function<void()> next = shared->takeNext())
      next();
  });
  ++shared_->threads;
}

void Job::cancel() {
  if (std::exchange(busy_, false))
    std::exchange(stop_, {}).request_stop();
  const std::scoped_lock lock(shared_->mutex);
  shared_->next = nullptr;
}

void discard(std::shared_ptr<const void> garbage) {
  detach([garbage = std::move(garbage)] { giveWay(); });
}

bool windDown(std::chrono::milliseconds patience) {
  std::unique_lock lock(crew().mutex);
  return crew().idle.wait_for(lock, patience, [] { return crew().working == 0; });
}

} // namespace lanescope::job

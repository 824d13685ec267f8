#include "views/shared/Task.h"

#include <exception>

namespace lanescope::views {

Task::Task(const Cursor& cursor, QObject* parent) : QObject(parent), cursor_(cursor) {
  worker_.setMaxThreadCount(1);
}

void Task::cancel() {
  ++number_;
  busy_ = false;
  worker_.clear();
}

void Task::start(bool slow, const std::function<std::function<void()>(const trace::Trace&)>& work) {
  cancel();
  if (!slow)
    return work(cursor_.trace())();
  busy_ = true;
  // The loan is destroyed first, if the work never starts.
  const auto lent =
      std::make_shared<std::pair<std::shared_ptr<const trace::Trace>, std::shared_ptr<void>>>(
          cursor_.sharedTrace(), cursor_.trace().lend());
  worker_.start([this, work, lent, number = number_] {
    const auto trace = lent->first;
    std::function<void()> deliver;
    try {
      deliver = work(*trace);
    } catch (const std::exception&) {
      deliver = [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
    lent->second.reset();
    QMetaObject::invokeMethod(this, [this, number, trace, deliver = std::move(deliver)]() mutable {
      busy_ = busy_ && number != number_;
      if (number == number_ && trace == cursor_.sharedTrace())
        deliver();
      else
        discard(std::make_shared<std::function<void()>>(std::move(deliver)));
    });
  });
}

void discard(std::shared_ptr<const void> garbage) {
  QThreadPool::globalInstance()->start(
      [held = std::make_shared<decltype(garbage)>(std::move(garbage))] { held->reset(); });
}

} // namespace lanescope::views

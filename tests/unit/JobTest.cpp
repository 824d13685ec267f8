#include "core/job/Job.h"

#include "core/job/Slots.h"
#include "core/work/Stop.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <future>

namespace lanescope::tests {
namespace {

using namespace trace;

void finish(const job::Job& job) {
  while (job.busy())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// Lets work be held at a point, and tells when it has come there.
struct Gate {
  void pass() {
    reached.set_value();
    opened.get_future().wait();
  }

  std::promise<void> reached;
  std::promise<void> opened;
};

TEST(Job, NewWorkOvertakesOldWithoutWaitingForIt) {
  job::Job job;
  const auto gate = std::make_shared<Gate>();
  std::vector<int> results;
  const auto keep = [&](int result) { results.push_back(result); };
  job.run(
      [gate](const std::stop_token&) {
        gate->pass();
        return 1;
      },
      keep);
  gate->reached.get_future().wait();
  job.run([](const std::stop_token&) { return 2; }, keep);
  finish(job);
  gate->opened.set_value();
  ASSERT_TRUE(job::windDown(std::chrono::minutes(1)));
  QCoreApplication::processEvents();
  EXPECT_EQ(results, std::vector{2});
}

TEST(Job, WorkStopsWhenItsJobGoes) {
  const auto gate = std::make_shared<Gate>();
  const auto wentOn = std::make_shared<std::atomic<bool>>();
  {
    job::Job job;
    job.run(
        [=](const std::stop_token&) {
          gate->pass();
          work::checkStop();
          return *wentOn = true;
        },
        [](bool) {});
    gate->reached.get_future().wait();
  }
  gate->opened.set_value();
  ASSERT_TRUE(job::windDown(std::chrono::minutes(1)));
  EXPECT_FALSE(*wentOn);
}

TEST(Job, WhatWorkOrASlotThrowsBecomesAMessage) {
  job::Job job;
  QStringList messages;
  job::listen(&job::Failures::instance(), &job::Failures::failed, &job,
              [&](const QString& reason) { messages << reason; });
  job.run([](const std::stop_token&) -> int { throw TraceError("in work"); }, [](int) {});
  finish(job);
  job::listen(&job, &QObject::objectNameChanged, &job, [] { throw TraceError("in a slot"); });
  job.setObjectName("changed");
  QCoreApplication::processEvents();
  EXPECT_EQ(messages.join(", ").toStdString(), "in work, in a slot");
}

TEST(Job, ASlowReaderDoesNotHoldUpARecording) {
  const auto trace = std::make_shared<Trace>();
  trace->append(Batch{.strings = {"first"}});
  job::Job job;
  const auto gate = std::make_shared<Gate>();
  std::size_t seen = 0;
  job.read(
      trace, true,
      [gate](const Trace& lent) {
        gate->pass();
        return lent.stringCount();
      },
      [&](std::size_t count) { seen = count; });
  gate->reached.get_future().wait();
  trace->append(Batch{.strings = {"second"}});
  gate->opened.set_value();
  finish(job);
  EXPECT_EQ(seen, 1U);

  job.read(
      trace, true, [](const Trace& lent) { return lent.stringCount(); },
      [&](std::size_t count) { seen = count; });
  finish(job);
  EXPECT_EQ(seen, 2U);
}

} // namespace
} // namespace lanescope::tests

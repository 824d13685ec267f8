// Work is done as soon as it is given, unless a kernel waits for something that comes later, such
// as a kernel in another stream. Then that stream stands, and goes on whenever the host calls.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <optional>

namespace lanescope::runtime {

/// False if it must be called again. Once done, it can be done anew.
using Work = std::function<bool()>;

/// Each piece comes after those that it depends on.
using Graph = std::list<Work>;

struct Stream {
  /// Whether it and the default stream wait for each other.
  bool blocks = true;
  int priority = 0;
  std::list<Work> queue;
  std::uint64_t done = 0;
  /// Set while its work goes into that graph.
  Graph* capture = nullptr;
};

/// A moment in a stream.
struct Mark {
  bool isReached() const { return !stream || stream->done >= count; }

  const Stream* stream = nullptr;
  std::uint64_t count = 0;
};

struct Event {
  bool isTimed = true;
  Mark mark;
  Graph* capture = nullptr;
  /// Of the simulation, which says nothing about a GPU's.
  std::optional<std::chrono::steady_clock::time_point> time;
};

class Streams {
public:
  Stream& standard() { return all_.front(); }
  /// It lasts as long as the process, since marks may point to it.
  Stream& create(bool blocks) { return all_.emplace_back(Stream{blocks}); }

  void add(Stream& stream, Work work);
  void record(Event& event, Stream& stream);
  void await(Stream& stream, const Event& event);
  /// Does what can be done.
  void advance();
  void endCapture(const Graph& graph);

  static Mark endOf(const Stream& stream) { return {&stream, stream.done + stream.queue.size()}; }
  bool areIdle() const { return busy_.empty(); }

private:
  void push(Stream& stream, Work work);

  std::deque<Stream> all_{1};
  std::list<Stream*> busy_;
  bool advancing_ = false;
};

} // namespace lanescope::runtime

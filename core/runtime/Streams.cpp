#include "core/runtime/Streams.h"

namespace lanescope::runtime {

void Streams::push(Stream& stream, Work work) {
  if (stream.queue.empty())
    busy_.push_back(&stream);
  stream.queue.push_back(std::move(work));
}

void Streams::add(Stream& stream, Work work) {
  if (stream.capture) {
    stream.capture->push_back(std::move(work));
    return;
  }
  for (const Stream* other : std::list(busy_))
    if (other != &stream && other->blocks && stream.blocks &&
        (other == &standard() || &stream == &standard()))
      push(stream, [mark = endOf(*other)] { return mark.isReached(); });
  push(stream, std::move(work));
  advance();
}

void Streams::record(Event& event, Stream& stream) {
  event.capture = stream.capture;
  add(stream, [&event] {
    event.time = std::chrono::steady_clock::now();
    return true;
  });
  event.mark = endOf(stream);
}

void Streams::await(Stream& stream, const Event& event) {
  if (event.capture && event.mark.stream->capture == event.capture)
    stream.capture = event.capture;
  else
    add(stream, [mark = event.mark] { return mark.isReached(); });
}

void Streams::endCapture(const Graph& graph) {
  for (Stream& stream : all_)
    stream.capture = stream.capture == &graph ? nullptr : stream.capture;
}

void Streams::advance() {
  if (advancing_) // A function that a stream calls has called the runtime.
    return;
  advancing_ = true;
  for (Stream* stream : busy_)
    for (; !stream->queue.empty() && stream->queue.front()(); ++stream->done)
      stream->queue.pop_front();
  busy_.remove_if([](const Stream* stream) { return stream->queue.empty(); });
  advancing_ = false;
}

} // namespace lanescope::runtime

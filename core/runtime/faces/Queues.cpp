// Streams, events and the host's functions in them.
#include "core/runtime/faces/Face.h"

#include <set>

namespace lanescope::runtime {
namespace {

/// The handles that the program holds.
template <typename T>
std::set<T*>& living() {
  static auto& all = *new std::set<T*>;
  return all;
}

Event& eventOf(Event* handle) {
  require(living<Event>().contains(handle), Error::InvalidHandle);
  return *handle;
}

Error createStream(Stream** handle, unsigned flags, int priority) {
  return answer([&](Device& device) {
    out(handle) = &device.streams.create((flags & cudaStreamNonBlocking) == 0);
    (*handle)->priority = std::clamp(priority, -1, 0);
    living<Stream>().insert(*handle);
  });
}

Error createEvent(Event** handle, unsigned flags) {
  static auto& events = *new std::deque<Event>; // Work in a graph may outlive the handle.
  return answer([&](Device&) {
    out(handle) = &events.emplace_back(Event{(flags & cudaEventDisableTiming) == 0});
    living<Event>().insert(*handle);
  });
}

void query(Device& device, const Mark& mark) {
  require(mark.isReached(), Error::NotReady);
  device.wait(mark);
}

} // namespace

Stream& streamOf(Stream* handle) {
  constexpr std::uintptr_t lastOfDefault = 2;
  if (reinterpret_cast<std::uintptr_t>(handle) <= lastOfDefault)
    return Device::get().streams.standard();
  require(living<Stream>().contains(handle), Error::InvalidHandle);
  return *handle;
}

// clang-format off
API(StreamCreate, Stream** stream) { return createStream(stream, 0, 0); }
API(StreamCreateWithFlags, Stream** stream, unsigned flags) { return createStream(stream, flags, 0); }
API(StreamCreateWithPriority, Stream** stream, unsigned flags, int priority) { return createStream(stream, flags, priority); }
API(EventCreate, Event** event) { return createEvent(event, 0); }
API(EventCreateWithFlags, Event** event, unsigned flags) { return createEvent(event, flags); }
// clang-format on

API(StreamDestroy, Stream* stream) {
  return answer(
      [&](Device&) { require(living<Stream>().erase(stream) > 0, Error::InvalidHandle); });
}

API(StreamSynchronize, Stream* stream) {
  return answer([&](Device& device) {
    require(!streamOf(stream).capture, Error::CaptureUnsupported);
    device.wait(Streams::endOf(streamOf(stream)));
  });
}

API(StreamQuery, Stream* stream) {
  return answer([&](Device& device) { query(device, Streams::endOf(streamOf(stream))); });
}

API(StreamGetFlags, Stream* stream, unsigned* flags) {
  return answer([&](Device&) { out(flags) = streamOf(stream).blocks ? 0 : cudaStreamNonBlocking; });
}

API(StreamGetPriority, Stream* stream, int* priority) {
  return answer([&](Device&) { out(priority) = streamOf(stream).priority; });
}

API(DeviceGetStreamPriorityRange, int* least, int* greatest) {
  for (const auto& [place, value] : {std::pair(least, 0), {greatest, -1}})
    if (place)
      *place = value;
  return accept();
}

API(StreamWaitEvent, Stream* stream, Event* event) {
  return answer([&](Device& device) { device.streams.await(streamOf(stream), eventOf(event)); });
}

API(LaunchHostFunc, Stream* stream, void (*function)(void*), void* data) {
  return answer(
      [&](Device& device) { device.streams.add(streamOf(stream), callOf(function, data)); });
}

API(StreamAddCallback, Stream* stream, void (*function)(Stream*, Error, void*), void* data) {
  return answer([&](Device& device) {
    require(function != nullptr);
    device.streams.add(streamOf(stream), [=] { return function(stream, Error::None, data), true; });
  });
}

API(EventDestroy, Event* event) {
  return answer([&](Device&) { living<Event>().erase(&eventOf(event)); });
}

API(EventRecord, Event* event, Stream* stream) {
  return answer([&](Device& device) { device.streams.record(eventOf(event), streamOf(stream)); });
}
ALSO(cudaEventRecordWithFlags, cudaEventRecord);

API(EventSynchronize, Event* event) {
  return answer([&](Device& device) { device.wait(eventOf(event).mark); });
}

API(EventQuery, Event* event) {
  return answer([&](Device& device) { query(device, eventOf(event).mark); });
}

API(EventElapsedTime, float* milliseconds, Event* start, Event* end) {
  return answer([&](Device&) {
    const Event& first = eventOf(start);
    const Event& last = eventOf(end);
    require(first.mark.isReached() && last.mark.isReached(), Error::NotReady);
    if (!first.isTimed || !last.isTimed || !first.time || !last.time)
      throw Refusal{Error::InvalidHandle};
    out(milliseconds) = std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
  });
}

} // namespace lanescope::runtime

// Streams and events.

// clang-format off
typedef struct __MAKER(CUstream_st, ihipStream_t)* __API(Stream_t);
typedef struct __MAKER(CUevent_st, ihipEvent_t)* __API(Event_t);
typedef void (*__API(StreamCallback_t))(__API(Stream_t), __API(Error_t), void*);
typedef void (*__API(HostFn_t))(void*);

enum {
  __API(StreamNonBlocking) = 1,
  __API(EventDefault) = 0,
  __API(EventBlockingSync) = 1,
  __API(EventDisableTiming) = 2,
  __API(EventInterprocess) = 4,
};

extern "C" {
__API(Error_t) __API(StreamCreate)(__API(Stream_t)*);
__API(Error_t) __API(StreamCreateWithFlags)(__API(Stream_t)*, unsigned);
__API(Error_t) __API(StreamCreateWithPriority)(__API(Stream_t)*, unsigned, int);
__API(Error_t) __API(StreamDestroy)(__API(Stream_t));
__API(Error_t) __API(StreamSynchronize)(__API(Stream_t));
__API(Error_t) __API(StreamQuery)(__API(Stream_t));
__API(Error_t) __API(StreamGetFlags)(__API(Stream_t), unsigned*);
__API(Error_t) __API(StreamGetPriority)(__API(Stream_t), int*);
__API(Error_t) __API(DeviceGetStreamPriorityRange)(int*, int*);
__API(Error_t) __API(StreamWaitEvent)(__API(Stream_t), __API(Event_t), unsigned = 0);
__API(Error_t) __API(StreamAddCallback)(__API(Stream_t), __API(StreamCallback_t), void*, unsigned);
__API(Error_t) __API(LaunchHostFunc)(__API(Stream_t), __API(HostFn_t), void*);

__API(Error_t) __API(EventCreate)(__API(Event_t)*);
__API(Error_t) __API(EventCreateWithFlags)(__API(Event_t)*, unsigned);
__API(Error_t) __API(EventDestroy)(__API(Event_t));
__API(Error_t) __API(EventRecord)(__API(Event_t), __API(Stream_t) = 0);
__API(Error_t) __API(EventSynchronize)(__API(Event_t));
__API(Error_t) __API(EventQuery)(__API(Event_t));
__API(Error_t) __API(EventElapsedTime)(float*, __API(Event_t), __API(Event_t));
}

static inline __API(Error_t) __API(EventCreate)(__API(Event_t)* event, unsigned flags) {
  return __API(EventCreateWithFlags)(event, flags);
}
// clang-format on

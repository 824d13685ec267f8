// No exception may pass through Qt's delivery of a signal. Yet a trace is read piece by piece, so
// damage to one can come to light in any slot. So slots are connected with listen(), or wrapped in
// guarded(), and what they throw becomes a signal that the window or command shows as a message.
#pragma once

#include <QObject>
#include <exception>
#include <functional>

namespace lanescope::job {

class Failures : public QObject {
  Q_OBJECT
public:
  static Failures& instance();
  static void report(const std::exception& error);

Q_SIGNALS:
  void failed(const QString& reason);
};

template <typename Slot>
struct Guarded {
  // The constraint lets Qt find how many of the signal's arguments the slot takes.
  template <typename... Arguments>
    requires std::invocable<Slot&, Arguments...>
  void operator()(Arguments&&... arguments) {
    try {
      std::invoke(slot, std::forward<Arguments>(arguments)...);
    } catch (const std::exception& error) {
      Failures::report(error);
    }
  }

  Slot slot;
};

template <typename Slot>
Guarded<Slot> guarded(Slot slot) {
  return {std::move(slot)};
}

/// A member function is called on the receiver.
template <typename Receiver, typename Slot>
auto guarded(Receiver* receiver, Slot slot) {
  if constexpr (std::is_member_function_pointer_v<Slot>)
    return guarded(std::bind_front(slot, receiver));
  else
    return guarded(std::move(slot));
}

/// QObject::connect(), with the slot guarded.
template <typename Sender, typename Signal, typename Receiver, typename Slot>
QMetaObject::Connection listen(const Sender* sender, Signal signal, Receiver* receiver, Slot slot,
                               Qt::ConnectionType type = Qt::AutoConnection) {
  return QObject::connect(sender, signal, receiver, guarded(receiver, std::move(slot)), type);
}

} // namespace lanescope::job

// The simulator's end of core/launch/Job.h.
#pragma once

#include "core/launch/Job.h"

namespace lanescope::runtime {

/// What Lanescope gave this process; an empty one if it gave none.
const launch::Job& job();

/// Whether Lanescope reads the records. Otherwise they are spelt out on standard error.
bool isWatched();
void tell(const launch::Record& record);
/// A record that is already encoded, to Lanescope. A signal's handler may call it.
void send(std::string_view bytes);
/// The same note is told once.
void note(const std::string& text);
/// Tells it, and ends the process with that status.
[[noreturn]] void giveUp(launch::Failure failure, int status);

} // namespace lanescope::runtime

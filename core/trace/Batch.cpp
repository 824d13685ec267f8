#include "core/trace/Batch.h"

#include <charconv>

namespace lanescope::trace {

Release Release::parse(std::string_view text) {
  Release release;
  const char* next = text.data();
  const char* const end = next + text.size();
  for (unsigned* part : {&release.major, &release.minor, &release.patch}) {
    next = std::from_chars(next, end, *part).ptr;
    if (next == end || *next != '.')
      break;
    ++next;
  }
  return release;
}

Topic topicOfLlvmMessage(std::string_view text) {
  return text.find("' is not a recognized processor") != std::string_view::npos ? Topic::UnknownCpu
                                                                                : Topic::Other;
}

} // namespace lanescope::trace

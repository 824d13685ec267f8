#include "core/text/Counts.h"

#include "core/target/Resources.h"

namespace lanescope::text {

std::string counted(std::int64_t count, const std::string& noun, const std::string& plural) {
  const std::string many = plural.empty() ? noun + (noun.ends_with("ch") ? "es" : "s") : plural;
  return target::withCommas(count) + ' ' + (count == 1 ? noun : many);
}

} // namespace lanescope::text

#include "core/observers/Trails.h"

namespace lanescope::observers {

Trail Trails::of(const Wave& wave, const Op& op) {
  const auto forEachSite = [&](const auto& visit) {
    constexpr unsigned deepest = 12;
    visit(op.site);
    for (const Frame* frame = wave.frame; frame->call && wave.frame->depth - frame->depth < deepest;
         frame = frame->caller)
      visit(frame->call->site);
  };
  inKernel_.resize(wave.program.sites.size());
  std::uint64_t digest = 1;
  forEachSite([&](Site site) { digest = digest * 0x9e3779b97f4a7c15 + site; });
  Trail& trail = wave.frame->call ? byDigest_[digest] : inKernel_[op.site];
  if (trail == 0 && sites_.size() < 1U << bits) {
    trail = sites_.size();
    sites_.emplace_back();
    forEachSite([&](Site site) { sites_.back().push_back(site); });
  }
  return trail;
}

launch::CallStack Trails::stackOf(const Program& program, Trail trail) const {
  launch::CallStack stack;
  for (const Site site : sites_.at(trail))
    stack.push_back(program.placeOf(site));
  return stack;
}

} // namespace lanescope::observers

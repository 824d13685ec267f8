#include "core/engine/llvm/Subtarget.h"

#include "core/target/Target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <map>

namespace lanescope::engine {
namespace {

using namespace llvm;

const SubtargetFeatureKV* findFeature(const MCSubtargetInfo& subtarget, StringRef name) {
  const auto features = subtarget.getAllProcessorFeatures();
  const auto* found = lower_bound(features, name);
  return found != features.end() && found->Key == name ? found : nullptr;
}

trace::Target describeAnew(const std::string& name, const std::string& cpu, StringRef features) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  const Triple triple(Triple::normalize(name));
  std::string unknown;
  const Target* backEnd =
      target::isAmdgcn(name) ? TargetRegistry::lookupTarget(triple, unknown) : nullptr;
  if (!backEnd)
    return target::describe(name, cpu, [](std::string_view) { return false; });
  // LLVM would warn of a name that it does not know.
  std::unique_ptr<MCSubtargetInfo> subtarget(backEnd->createMCSubtargetInfo(triple, "", ""));
  SmallVector<StringRef> known;
  for (const StringRef feature : split(features, ','))
    if ((feature.starts_with("+") || feature.starts_with("-")) &&
        findFeature(*subtarget, feature.drop_front()))
      known.push_back(feature);
  subtarget.reset(backEnd->createMCSubtargetInfo(
      triple, subtarget->isCPUStringValid(cpu) ? cpu : "", join(known, ",")));
  trace::Target described = describe(*subtarget);
  described.cpu = cpu;
  return described;
}

} // namespace

trace::Target describe(const MCSubtargetInfo& subtarget) {
  return target::describe(subtarget.getTargetTriple().str(), subtarget.getCPU().str(),
                          [&](std::string_view name) {
                            const SubtargetFeatureKV* feature = findFeature(subtarget, name);
                            return feature && subtarget.hasFeature(feature->Value);
                          });
}

trace::Target describeCpu(const std::string& triple, const std::string& cpu,
                          const std::string& features) {
  static std::map<std::array<std::string, 3>, trace::Target> known;
  const auto [entry, fresh] = known.try_emplace({triple, cpu, features});
  if (fresh)
    entry->second = describeAnew(triple, cpu, features);
  return entry->second;
}

} // namespace lanescope::engine

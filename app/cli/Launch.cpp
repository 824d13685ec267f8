#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"

namespace lanescope::app {
namespace {

using namespace trace;
using explain::LaunchSite;

Json toJson(const std::optional<Extent>& extent) {
  if (!extent)
    return {};
  Json sizes = Json::array();
  for (const auto size : *extent)
    sizes.push_back(size ? Json(*size) : Json());
  return sizes;
}

Json toJson(const Trace& trace, const LaunchSite& site, const Options& options) {
  const Launch& launch = site.launch;
  Json object{{"kernel", launch.kernelName.empty() ? Json() : Json(launch.kernelName)},
              {"function", text::Names(trace, site.step).of(site.host)},
              {"step", site.step.value},
              {"grid", toJson(launch.grid)},
              {"block", toJson(launch.block)},
              {"clusterSize", toJson(site.clusterSize())},
              {"clusters", toJson(site.clusters())},
              {"warnings", site.warnings()}};
  if (options.block && site.hasBlock(*options.block))
    for (const LaunchSite::Reading& reading : site.readingsAt(*options.block))
      object["ids"][std::string(reading.op)] = {{"value", toJson(reading.value)},
                                                {"ptx", reading.ptxRegister}};
  return object;
}

void printSite(const Trace& trace, const LaunchSite& site, const Options& options) {
  const Launch& launch = site.launch;
  print(inked(Ink::Bold, launch.kernelName.empty() ? "a body in place"
                                                   : '@' + text::printable(launch.kernelName)) +
        ", launched by @" + text::printable(text::Names(trace, site.step).of(site.host)) + '\n');
  const auto row = [](std::string_view name, const std::optional<Extent>& extent,
                      std::string_view meaning) {
    if (extent)
      print("  " + padded(name, -24) + padded(explain::spell(*extent), -12) + ' ' +
            inked(Ink::Dim, meaning) + '\n');
  };
  row("grid", launch.grid, "blocks");
  row("block", launch.block, "threads");
  row("cluster size", site.clusterSize(), "blocks");
  row("clusters", site.clusters(), "in the grid");
  if (options.block && site.hasBlock(*options.block))
    for (const LaunchSite::Reading& reading : site.readingsAt(*options.block))
      row(reading.op, reading.value,
          padded(reading.ptxRegister, -17) + std::string(reading.meaning));
  for (const std::string& warning : site.warnings())
    print("  " + inked(Ink::Yellow, "warning: ") + text::printable(warning) + '\n');
}

} // namespace

ExitStatus runLaunch(const Options& options) {
  const Recording recording = record(options);
  const Trace& trace = *recording.trace;
  const std::vector<LaunchSite> sites = launchesIn(recording, options);
  if (options.json) {
    JsonList list(jsonHead(trace), "launches");
    for (const LaunchSite& site : sites)
      list.add(toJson(trace, site, options));
  } else {
    for (const LaunchSite& site : sites)
      printSite(trace, site, options);
    if (sites.empty() && recording.step.valid())
      print("The module launches no kernel.\n");
  }
  return recording.status();
}

} // namespace lanescope::app

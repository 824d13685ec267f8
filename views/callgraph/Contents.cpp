#include "views/callgraph/Contents.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace lanescope::views {
namespace {

using namespace trace;

/// Edges cost a layout more than nodes do.
constexpr std::size_t edgesPerNode = 3;

struct Links {
  std::vector<SymbolId> callees;
  std::vector<SymbolId> callers;
  bool kernel = false;
};
using Union = std::map<SymbolId, Links>;
using Direction = std::vector<SymbolId> Links::*;

Union unite(const Trace& trace, ModuleId module, bool intrinsics) {
  Union all;
  for (std::size_t i = 0; i < trace.symbolCount(); ++i)
    for (const Change& change : trace.history(SymbolId(i))) {
      const Version* version = change.version.valid() ? &trace.version(change.version) : nullptr;
      if (!version || change.module != module || version->kind != SymbolKind::Function ||
          (version->role == Role::Intrinsic && !intrinsics))
        continue;
      Links& links = all[change.symbol];
      links.kernel = links.kernel || version->role == Role::Kernel;
      for (const Call& call : version->calls)
        links.callees.push_back(call.callee);
      for (const Launch& launch : version->launches)
        if (launch.kernel.valid())
          links.callees.push_back(launch.kernel);
    }
  for (const auto& entry : trace.resolutions())
    for (const Resolution& resolution : entry.second)
      if (const auto caller = all.find(resolution.function); caller != all.end())
        std::ranges::copy(resolution.callees, std::back_inserter(caller->second.callees));
  for (auto& [symbol, links] : all) {
    std::ranges::sort(links.callees);
    links.callees.erase(std::ranges::unique(links.callees).begin(), links.callees.end());
    std::erase_if(links.callees,
                  [&](SymbolId callee) { return callee.valid() && !all.contains(callee); });
    for (const SymbolId callee : links.callees)
      all[callee].callers.push_back(symbol);
  }
  return all;
}

/// Appends what `root` reaches, nearest first, unless it is there already.
void reach(const Union& all, SymbolId root, Direction direction, std::unordered_set<SymbolId>& seen,
           std::vector<std::pair<std::size_t, SymbolId>>& byDistance) {
  std::size_t next = byDistance.size();
  if (seen.insert(root).second)
    byDistance.emplace_back(0, root);
  for (; next < byDistance.size(); ++next) {
    const auto [distance, symbol] = byDistance[next];
    for (const SymbolId neighbour : all.at(symbol).*direction)
      if (seen.insert(neighbour).second)
        byDistance.emplace_back(distance + 1, neighbour);
  }
}

std::vector<std::pair<std::size_t, SymbolId>> around(const Union& all, SymbolId centre) {
  std::vector<std::pair<std::size_t, SymbolId>> found;
  for (const Direction direction : {&Links::callees, &Links::callers}) {
    std::unordered_set<SymbolId> seen;
    reach(all, centre, direction, seen, found);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::pair<std::size_t, SymbolId>> fromKernels(const Union& all) {
  std::vector<std::pair<std::size_t, SymbolId>> found;
  std::unordered_set<SymbolId> seen;
  for (const bool kernels : {true, false})
    for (const auto& [symbol, links] : all)
      if (links.kernel == kernels)
        reach(all, symbol, &Links::callees, seen, found);
  return found;
}

} // namespace

std::size_t GraphContents::indexOf(SymbolId symbol) const {
  const auto found = std::ranges::lower_bound(nodes, symbol);
  return found != nodes.end() && *found == symbol ? static_cast<std::size_t>(found - nodes.begin())
                                                  : nodes.size();
}

GraphContents chooseContents(const Trace& trace, const GraphOptions& options) {
  const Union all = unite(trace, options.module, options.intrinsics);
  const auto known = [&](SymbolId symbol) { return symbol.valid() && all.contains(symbol); };
  const bool focused = known(options.focus);
  const bool tooLarge = all.size() > options.mostNodes;
  const auto candidates = focused                             ? around(all, options.focus)
                          : tooLarge && known(options.centre) ? around(all, options.centre)
                                                              : fromKernels(all);
  std::set<SymbolId> wanted;
  std::set<SymbolId> chosen;
  std::size_t edges = 0;
  const auto isChosen = [&](SymbolId symbol) { return chosen.contains(symbol); };
  for (const auto& candidate : candidates) {
    const SymbolId symbol = candidate.second;
    if (!wanted.insert(symbol).second || chosen.size() >= options.mostNodes ||
        edges / edgesPerNode >= options.mostNodes)
      continue;
    chosen.insert(symbol);
    edges += static_cast<std::size_t>(std::ranges::count_if(all.at(symbol).callees, isChosen) +
                                      std::ranges::count_if(all.at(symbol).callers, isChosen));
  }

  GraphContents contents{.nodes = {chosen.begin(), chosen.end()},
                         .leftOut = (focused ? wanted.size() : all.size()) - chosen.size()};
  for (const SymbolId caller : contents.nodes)
    for (const SymbolId callee : all.at(caller).callees)
      if (isChosen(callee))
        contents.edges.emplace_back(caller, callee);
  return contents;
}

} // namespace lanescope::views

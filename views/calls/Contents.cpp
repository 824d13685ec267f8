#include "views/calls/Contents.h"

#include "core/explain/UsersCode.h"

#include <algorithm>

namespace lanescope::views {
namespace {

using namespace trace;
using Direction = std::vector<SymbolId> Links::*;

/// Edges cost a layout more than nodes do.
constexpr std::size_t edgesPerNode = 4;
constexpr std::size_t fewEdges = 150;

/// What `root` leads to and what leads to it, or a little more than `most` of that.
std::set<SymbolId> relatives(const AllCalls& calls, SymbolId root, std::size_t most) {
  std::set<SymbolId> all;
  for (const Direction direction : {&Links::callees, &Links::callers}) {
    std::set<SymbolId> seen{root};
    for (std::vector<SymbolId> pending{root}; !pending.empty() && seen.size() <= most;) {
      const std::vector<SymbolId>& neighbours = calls.at(pending.back()).*direction;
      pending.pop_back();
      std::ranges::copy_if(neighbours, std::back_inserter(pending), [&](SymbolId each) {
        return seen.size() <= most && seen.insert(each).second;
      });
    }
    all.merge(seen);
  }
  return all;
}

/// Nearest first, and with a share of the room for each function's neighbours.
std::set<SymbolId> neighbourhood(const AllCalls& calls, const std::vector<SymbolId>& roots,
                                 std::size_t room) {
  std::set<SymbolId> chosen(roots.begin(), roots.end());
  std::vector<std::pair<SymbolId, Direction>> queue;
  for (const SymbolId root : roots)
    queue.insert(queue.end(), {{root, &Links::callees}, {root, &Links::callers}});
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [symbol, direction] = queue[next];
    const std::size_t enough = std::min(chosen.size() + room / 2, room);
    for (const SymbolId neighbour : calls.at(symbol).*direction)
      if (chosen.size() >= enough)
        break;
      else if (chosen.insert(neighbour).second)
        queue.emplace_back(neighbour, direction);
  }
  return chosen;
}

void foldTheRest(const AllCalls& calls, const GraphOptions& options, GraphContents& contents) {
  const auto hidden = [&](SymbolId symbol) {
    return contents.indexOf(symbol) == contents.nodes.size();
  };
  std::vector<SymbolId> all;
  std::vector<SymbolId> kernels;
  for (const auto& [symbol, links] : calls) {
    all.push_back(symbol);
    if (links.kernel)
      kernels.push_back(symbol);
  }
  std::vector<bool> folded;
  const auto add = [&](Fold::Kind kind, SymbolId anchor, std::vector<SymbolId> members) {
    std::erase_if(members, [&](SymbolId member) { return !member.valid() || !hidden(member); });
    std::vector<SymbolId> kernelsFirst;
    std::ranges::set_intersection(members, kernels, std::back_inserter(kernelsFirst));
    std::ranges::set_difference(members, kernels, std::back_inserter(kernelsFirst));
    members = std::move(kernelsFirst);
    for (const SymbolId member : members) {
      folded.resize(std::max<std::size_t>(folded.size(), member.value + 1));
      contents.leftOut += folded[member.value] ? 0 : 1;
      folded[member.value] = true;
    }
    if (!members.empty())
      contents.folds.push_back({kind, anchor, std::move(members)});
  };
  for (const SymbolId node : contents.nodes) {
    const Links& links = calls.at(node);
    add(Fold::Kind::Callees, node, links.callees);
    // The other callers of each helper would bury the graph. Selecting one shows them.
    if (node.valid() && (node == options.centre || node == options.focus ||
                         std::ranges::all_of(links.callers, hidden)))
      add(Fold::Kind::Callers, node, links.callers);
  }
  std::erase_if(all, [&](SymbolId symbol) {
    return options.focus.valid() || (symbol.value < folded.size() && folded[symbol.value]);
  });
  add(Fold::Kind::Others, {}, std::move(all));
}

} // namespace

AllCalls gatherCalls(const Trace& trace, ModuleId module, bool intrinsics) {
  AllCalls all;
  const std::set<SymbolId> folded =
      intrinsics ? std::set<SymbolId>() : explain::foldedAt(trace, StepIndex(0));
  for (std::size_t i = 0; i < trace.symbolCount(); ++i)
    for (const Change& change : trace.history(SymbolId(i))) {
      const Version* version = change.version.valid() ? &trace.version(change.version) : nullptr;
      if (!version || change.module != module || version->kind != SymbolKind::Function ||
          (version->role == Role::Intrinsic && !intrinsics) || folded.contains(change.symbol))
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

std::size_t GraphContents::indexOf(SymbolId symbol) const {
  const auto found = std::ranges::lower_bound(nodes, symbol);
  return found != nodes.end() && *found == symbol ? static_cast<std::size_t>(found - nodes.begin())
                                                  : nodes.size();
}

GraphContents chooseContents(const AllCalls& calls, const GraphOptions& options) {
  const auto known = [&](SymbolId symbol) { return symbol.valid() && calls.contains(symbol); };
  const auto contentsOf = [&](const std::set<SymbolId>& chosen) {
    GraphContents contents{.nodes = {chosen.begin(), chosen.end()}};
    for (const SymbolId caller : contents.nodes)
      for (const SymbolId callee : calls.at(caller).callees)
        if (chosen.contains(callee))
          contents.edges.emplace_back(caller, callee);
    return contents;
  };
  std::set<SymbolId> wanted;
  if (known(options.focus))
    wanted = relatives(calls, options.focus, options.mostNodes);
  else
    for (auto entry = calls.begin(); entry != calls.end() && wanted.size() <= options.mostNodes;
         ++entry)
      wanted.insert(entry->first);
  if (GraphContents whole = contentsOf(wanted);
      wanted.size() <= options.mostNodes && whole.edges.size() / edgesPerNode <= options.mostNodes)
    return whole;

  std::vector<SymbolId> roots;
  if (known(options.focus) || known(options.centre))
    roots.push_back(known(options.focus) ? options.focus : options.centre);
  else
    for (const bool kernels : {true, false})
      for (const auto& [symbol, links] : calls)
        if (links.kernel == kernels && (kernels || links.callers.empty()) &&
            roots.size() < options.nodesAround / 3)
          roots.push_back(symbol);
  std::set<SymbolId> chosen;
  // Where all call all, fewer functions are drawn.
  for (std::size_t room = options.nodesAround;; room -= room / 8 + 1) {
    chosen = neighbourhood(calls, roots, room);
    if (room == 0 ||
        contentsOf(chosen).edges.size() <= std::max(options.nodesAround * edgesPerNode, fewEdges))
      break;
  }
  std::ranges::copy_if(options.unfolded, std::inserter(chosen, chosen.end()), known);
  GraphContents contents = contentsOf(chosen);
  foldTheRest(calls, options, contents);
  return contents;
}

} // namespace lanescope::views

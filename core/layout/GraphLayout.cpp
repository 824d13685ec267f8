#include "core/layout/GraphLayout.h"

#include "core/layout/Wire.h"
#include "core/sandbox/Child.h"
#include "core/work/Stop.h"

namespace lanescope::layout {

Placement place(const Graph& graph, double aspect) {
  Placement placement;
  if (graph.nodes.empty())
    return placement;
  Question question{graph, aspect};
  Sender sender;
  carry(sender, question);
  const sandbox::Captured answer =
      sandbox::capture({.words = {sandbox::ownFolder() / "lanescope-layout"}}, sender.bytes,
                       std::chrono::minutes(2), work::stopToken());
  work::checkStop();
  if (!answer.exit.succeeded())
    throw std::runtime_error("The layout " + answer.exit.describe() + ". " + answer.errors);
  Receiver receiver{answer.output};
  carry(receiver, placement);
  return placement;
}

} // namespace lanescope::layout

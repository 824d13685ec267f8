// An engine's end of core/protocol.
#pragma once

#include "core/protocol/Protocol.h"

#include <functional>

namespace lanescope::engine {

using protocol::Task;

/// The steps that the user switched off.
class Skips {
public:
  explicit Skips(const Task& task)
      : skips_(task.skips), hasSequel_(task.handover && task.handover->hasSequel) {}

  bool empty() const { return skips_.empty(); }
  /// To be asked once for each run of a pass.
  bool takes(std::string_view pass, std::string_view unit);
  /// A sentence for each that no run matched.
  std::vector<std::string>
  unmatched(std::string_view why = "LLVM requires it, or it no longer runs") const;

private:
  std::vector<plan::Skip> skips_;
  /// A later compiler may then match them.
  bool hasSequel_;
};

/// The whole of an engine's main(). `record` returns an exit status.
int serve(int argc, char** argv,
          const std::function<protocol::Catalog(const std::string& triple)>& catalog,
          const std::function<int(Task&)>& record,
          const std::function<protocol::Accounts(const protocol::Inquiry&)>& answer = {});

/// `tool` and the flags, as a driver's main() takes them. They live as long as the process.
std::vector<char*> makeArguments(const std::string& tool, std::vector<std::string> flags);

} // namespace lanescope::engine

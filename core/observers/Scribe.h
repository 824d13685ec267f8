// Writes the log of one wave, and ends the launch with that wave.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::observers {

using namespace simulator;

class Scribe : public Observer {
public:
  explicit Scribe(launch::WaveId wave) : log_{.wave = wave} {}

  void see(Wave& wave, const Op& op, const Access& access) override;
  void hear(Wave& wave, const Op& op, Event event) override;
  void note(Wave& wave, const Op& op) override;
  void conclude(Outcome& outcome) override;

private:
  launch::LogEntry entryAt(const Wave& wave, const Op& op, launch::LogEntry::Kind kind);
  std::uint32_t numberOf(const std::string& name);

  launch::WaveLog log_;
  /// By the program's site, one more than the log's.
  std::vector<std::uint32_t> sites_;
  std::map<std::string, std::uint32_t> names_;
};

} // namespace lanescope::observers

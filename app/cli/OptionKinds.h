// The kinds of option that several commands have.
#pragma once

#include "app/cli/Options.h"

#include <CLI/CLI.hpp>

namespace lanescope::app {

inline CLI::Option* addText(CLI::App& app, const std::string& name, const std::string& type,
                            const std::string& help,
                            const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(type)->take_last();
}

inline void addJobsOption(CLI::App& app, Options& options, const std::string& help) {
  app.add_option("-j,--jobs", options.jobs, help)
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

/// For one that may be given many times.
inline void addEach(CLI::App& app, const char* name, const char* type, const char* help,
                    const std::function<void(const std::string&)>& take) {
  app.add_option_function<std::vector<std::string>>(
         name, [take](const auto& all) { std::ranges::for_each(all, take); }, help)
      ->type_name(type)
      ->allow_extra_args(false);
}

} // namespace lanescope::app

#include "core/source/HostProgram.h"

#include "core/files/Save.h"
#include "core/source/Driver.h"
#include "core/source/Reports.h"

#include <QRegularExpression>

namespace lanescope::source {
namespace {

namespace fs = std::filesystem;

Flags forHost(Flags flags, const fs::path& binary) {
  std::erase(flags, "-fgpu-rdc");
  std::ranges::replace(flags, std::string("--offload-device-only"), "--offload-host-only");
  // Without a binary and a version of the SDK, clang would not register the kernels.
  return flags + Flags{"-c",      "-w",
                       "-Xclang", "-target-sdk-version=12.0",
                       "-Xclang", "-fcuda-include-gpubinary",
                       "-Xclang", binary.string()};
}

std::string whyNotCompiled(const sandbox::Captured& made, const std::string& file) {
  constexpr std::size_t mostErrors = 5;
  if (made.errors.find("requires relocatable device code") != std::string::npos)
    return "the program launches kernels from a kernel, which the simulator does not model";
  std::string text = "the host code does not compile, so the program cannot run";
  std::size_t errors = 0;
  for (const Complaint& each : readComplaints(made.errors))
    if (const trace::Place place = each.diagnostic.place; each.isError() && ++errors <= mostErrors)
      text += '\n' + file + (place.line > 0 ? ':' + std::to_string(place.line) : "") + ": " +
              each.diagnostic.text;
  return errors > 0 ? text : text + ": clang " + made.exit.describe() + '\n' + made.errors;
}

std::string whyNotLinked(const sandbox::Captured& made) {
  static const QRegularExpression undefined(R"(undefined (?:reference to `|symbol: )([^'\n]*))");
  QStringList names;
  for (const auto& match : undefined.globalMatch(QString::fromStdString(made.errors)))
    names << match.captured(1);
  names.sort();
  names.removeDuplicates();
  if (names.contains("main"))
    return "the file has no main(). Run one of its kernels with --kernel, --grid, --block and "
           "--arg";
  if (names.empty())
    return "the program cannot be linked: clang " + made.exit.describe() + '\n' + made.errors;
  return "the program was not started, since it uses what neither the file nor the simulator "
         "has: " +
         names.join(", ").toStdString();
}

} // namespace

void buildHostProgram(const plan::FrontEnd& source, const plan::Request& request,
                      const fs::path& runtime, const fs::path& program,
                      const std::stop_token& stop) {
  const Driver clang(request, stop);
  const fs::path object = program.string() + ".o";
  const fs::path binary = program.string() + ".binary";
  files::save(binary, "none");
  std::string firstFailure;
  for (const Flags& flags : source.host.flags) {
    const sandbox::Captured compiled = clang.run(forHost(flags, binary), source.host.text);
    std::string failure = whyNotCompiled(compiled, source.origin.inputName);
    if (compiled.exit.succeeded()) {
      files::save(object, compiled.output);
      // The driver has to start the linker, and neither runs anything of the user's.
      sandbox::Command link{.words = {clang.path(), "--driver-mode=g++", object, runtime, "-o",
                                      program, "-Wl,--allow-shlib-undefined"}};
      link.environment["LC_ALL"] = "C";
      const sandbox::Captured linked =
          sandbox::capture(link, "", request.patience.value_or(std::chrono::seconds(60)), stop);
      if (linked.exit.succeeded())
        return;
      failure = whyNotLinked(linked);
    }
    firstFailure = firstFailure.empty() ? failure : firstFailure;
  }
  throw std::runtime_error(firstFailure);
}

} // namespace lanescope::source

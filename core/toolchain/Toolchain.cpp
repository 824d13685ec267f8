#include "core/toolchain/Toolchain.h"

#include "core/sandbox/Child.h"
#include "core/text/Lines.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <set>
#include <span>

namespace lanescope::toolchain {
namespace {

namespace fs = std::filesystem;

bool isProgram(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::string_view after(std::string_view text, std::string_view opening, std::string_view ends) {
  const std::size_t at = text.find(opening);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + opening.size());
  return text.substr(0, text.find_first_of(ends));
}

} // namespace

fs::path Toolchain::bin() const {
  // In a prefix of its own, such as a conda environment, LLVM's tools move with ours.
  if (isOwn())
    return isProgram(LANESCOPE_LLVM_BIN "/opt")
               ? LANESCOPE_LLVM_BIN
               : sandbox::ownFolder().parent_path().parent_path() / "bin";
  std::error_code ignored;
  const fs::path path = fs::absolute(named, ignored);
  return isProgram(path)                           ? path.parent_path()
         : fs::is_directory(path / "bin", ignored) ? path / "bin"
                                                   : path;
}

fs::path Toolchain::find(const std::string& tool) const {
  // A tool that was named stands in for the one whose flags it takes.
  if (const std::string name = named.filename().string();
      isProgram(named) &&
      (name.starts_with(tool) || (tool == "mlir-opt" && name.ends_with("-opt"))))
    return fs::absolute(named);
  // conda-forge keeps FileCheck and its kin apart.
  for (const fs::path& folder : {bin(), bin().parent_path() / "libexec/llvm"})
    if (isProgram(folder / tool))
      return folder / tool;
  return {};
}

bool Toolchain::canConfine(const fs::path& tool) const {
  std::string start(2, ' ');
  std::ifstream(tool).read(start.data(), std::ssize(start));
  return isOwn() || tool.parent_path() != bin() || start != "#!";
}

ToolVersion ToolVersion::of(const fs::path& tool) {
  const sandbox::Command command{.words = {tool.string(), "--version"}};
  const sandbox::Captured said = sandbox::capture(command, "", std::chrono::seconds(10));
  ToolVersion version{.number = std::string(after(said.output, "LLVM version ", " \n")),
                      .assertions = said.output.find("with assertions") != std::string::npos,
                      .defaultTriple = std::string(after(said.output, "Default target: ", "\n"))};
  std::from_chars(version.number.data(), version.number.data() + version.number.size(),
                  version.major);
  if (!said.exit.succeeded() || version.major == 0)
    throw std::runtime_error(
        command.spelling() + ' ' +
        (said.exit.succeeded() ? "names no LLVM version" : said.exit.describe()) + '\n' +
        said.output + said.errors);
  for (const std::string_view line :
       text::splitLines(after(said.output, "Registered Targets:\n", "")))
    version.targets.emplace_back(after(text::trim(line), "", " "));
  return version;
}

std::vector<fs::path> installedToolchains() {
  std::set<fs::path, std::greater<>> folders;
  glob_t found{};
  glob("{/usr/lib/llvm-*,/usr/lib64/llvm*,/usr/lib/llvm*,/usr/lib/llvm/*,/usr/local,/opt/*/llvm,/"
       "opt/llvm*}/bin/opt",
       GLOB_BRACE, nullptr, &found);
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
    if (isProgram(path))
      folders.insert(fs::path(path).parent_path());
  globfree(&found);
  return {folders.begin(), folders.end()};
}

} // namespace lanescope::toolchain

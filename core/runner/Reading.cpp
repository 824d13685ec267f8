#include "core/runner/Reading.h"

#include "core/input/Mend.h"
#include "core/target/Clues.h"
#include "core/target/Target.h"

#include <QRegularExpression>

namespace lanescope::runner {
namespace {

using namespace std::chrono_literals;

std::optional<std::string> outputOf(std::vector<std::string> words, const input::Input& input,
                                    bool confined, std::chrono::seconds patience,
                                    const std::stop_token& stop) try {
  sandbox::Captured said = sandbox::capture({.words = std::move(words), .confined = confined},
                                            input.bytes.toStdString(), patience, stop);
  return said.exit.succeeded() ? std::optional(std::move(said.output)) : std::nullopt;
} catch (const std::system_error&) {
  return std::nullopt;
}

bool isSupported(const std::filesystem::path& tool) try {
  return toolchain::ToolVersion::of(tool).major >= toolchain::ToolVersion::oldestSupported;
} catch (const std::runtime_error&) {
  return false;
}

std::filesystem::path findToolchainThatReads(const input::Input& input,
                                             const std::stop_token& stop) {
  for (const std::filesystem::path& bin : toolchain::installedToolchains()) {
    const auto tool = toolchain::Toolchain{bin}.find(input.isMlir() ? "mlir-opt" : "opt");
    if (!tool.empty() && bin != toolchain::Toolchain().bin() && !input.isMir() &&
        outputOf({tool, input.isMlir() ? "--allow-unregistered-dialect" : "-disable-output"}, input,
                 true, 5s, stop) &&
        isSupported(tool))
      return bin;
  }
  return {};
}

bool looksLikeIr(const input::Input& input) {
  static const QRegularExpression code(
      R"(^\s*((define|declare)\s.*@|target (triple|datalayout)|[@%!#^]\S+ = |attributes #)"
      R"(|module\s*([{@]|attributes)|"\w+\.[\w.]+"\s*\(|\w+\.[\w.]+\s+(\w+ )*[@%]))",
      QRegularExpression::MultilineOption);
  constexpr qsizetype sample = 1 << 20;
  return input.isMir() || QString(input.bytes.left(sample)).contains(code);
}

} // namespace

std::optional<std::string> printWithOpt(const input::Input& input,
                                        const toolchain::Toolchain& tools,
                                        const std::stop_token& stop) {
  const std::filesystem::path opt = tools.find("opt");
  std::vector<std::string> flags{opt, "-S", "-disable-verify"};
  if (const auto older = target::olderSpellingOf(target::namedTriple(input.text())))
    flags.push_back("-mtriple=" + older->triple);
  return outputOf(flags, input, tools.canConfine(opt), 60s, stop);
}

std::vector<plan::Omission> mend(input::Input& input, const toolchain::Toolchain& tools,
                                 const std::stop_token& stop) {
  // Looking takes as long as parsing, and a large module that has its target is a compiler's own.
  constexpr std::size_t largestWithTarget = 1 << 18;
  constexpr std::size_t largest = 8 << 20;
  const std::string_view text = input.text();
  if (text.size() > (text.size() > largestWithTarget && !target::namedTriple(text).empty()
                         ? largestWithTarget
                         : largest) ||
      !looksLikeIr(input))
    return {};
  input::Mended mended = input::mendLlvm(text);
  std::vector<plan::Omission> notes;
  if (!mended.deeds.empty() && !printWithOpt(input, tools, stop)) {
    input.bytes = QByteArray::fromStdString(mended.text);
    input.mended = true;
    std::string note =
        "The module is not whole, so facts may differ from the whole one's. Lanescope";
    for (const std::string& deed : mended.deeds)
      note += (&deed == mended.deeds.data() ? " " : "; ") + deed;
    notes.push_back({note});
  }
  if (!mended.lostAttributes.empty())
    notes.push_back({"The attributes " + mended.lostAttributes +
                     " are not defined and count as empty, so facts may differ"});
  return notes;
}

ReadingAdvice adviseOnReading(const input::Input& input,
                              const std::vector<trace::Diagnostic>& diagnostics,
                              const std::stop_token& stop) {
  if (input.bytes.startsWith("\x7f"
                             "ELF") ||
      input.bytes.startsWith("__CLANG_OFFLOAD_BUNDLE__"))
    return {"This is compiled code. Open the IR or the assembly that it was made of, which "
            "-save-temps keeps."};
  if (!looksLikeIr(input))
    return {"This does not look like LLVM IR, MLIR, MIR, PTX, AMDGCN or GPU source."};
  if (std::filesystem::path bin = findToolchainThatReads(input, stop); !bin.empty())
    return {.toolchain = std::move(bin)};
  static const QRegularExpression dialect(R"(Dialect `(\w+)' not found)");
  for (const trace::Diagnostic& each : diagnostics)
    if (const auto found = dialect.match(QString::fromStdString(each.text)); found.hasMatch())
      return {"This MLIR has no dialect '" + found.captured(1).toStdString() +
              "'. Name the project's own -opt tool as the toolchain, or open the generic form, "
              "which --mlir-print-op-generic gives."};
  return {};
}

} // namespace lanescope::runner

#include "core/runner/Reduction.h"

#include "core/files/Save.h"
#include "core/sandbox/Scratch.h"
#include "core/text/Counts.h"
#include "core/text/Lines.h"
#include "core/work/Stop.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <QRegularExpression>

namespace lanescope::runner {
namespace {

using namespace std::chrono_literals;
using sandbox::Descriptor;

/// Without the lines that name a scratch file.
std::string withoutFileName(std::string_view module) {
  std::string text;
  for (const std::string_view line : text::splitLines(module))
    if (!line.starts_with("; ModuleID = ") && !line.starts_with("source_filename = ") &&
        (!line.empty() || !text.empty()))
      text.append(line).push_back('\n');
  return text;
}

CaseSize sizeOf(const std::string& module) {
  static const QRegularExpression definition(R"(^define |^ *\w+\.func .*\{$|^name: )",
                                             QRegularExpression::MultilineOption);
  const QString text = QString::fromStdString(module);
  CaseSize size;
  for ([[maybe_unused]] const QRegularExpressionMatch& match : definition.globalMatch(text))
    ++size.functions;
  for (const std::string_view line : text::splitLines(module))
    size.lines += text::trim(line).empty() || line.starts_with(';') ? 0 : 1;
  return size;
}

/// The less, the better. A reducer prints declarations and attributes that the input may have left
/// out.
auto bulkOf(const std::string& module) {
  return std::tuple(
      sizeOf(module).functions,
      std::ranges::count_if(text::splitLines(module),
                            [](std::string_view line) { return line.starts_with(' '); }),
      module.size());
}

/// A reducer at work, which waits for the verdict on each candidate.
class Reducer {
public:
  Reducer(const Case& start, const toolchain::Toolchain& tools)
      : isMlir_(start.language == trace::Language::Mlir),
        name_(isMlir_ ? "mlir-reduce" : "llvm-reduce") {
    const std::filesystem::path tool = tools.find(name_);
    if (tool.empty())
      throw std::runtime_error("there is no " + name_ + " in " + tools.bin().string());
    const std::string input = "input" + start.suffix();
    files::save(scratch_.path() / input, start.module);
    const std::string line = std::to_string(sandbox::Command::firstOfMore);
    files::save(scratch_.path() / "ask",
                "echo \"$1\" >&" + line + "; read -r status <&" + line + "; exit \"$status\"\n");

    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    socket_ = {ends[0], "cannot talk to " + name_};
    sandbox::Command command{.words = {tool, input, "-o", "reduced"},
                             .folder = scratch_.path(),
                             .streams = {Descriptor(), Descriptor(), errors_},
                             .more = {Descriptor(ends[1], "")}};
    command.environment["TMPDIR"] = scratch_.path();
    command.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1";
    const std::string asking = "test=/bin/sh test-arg=ask";
    if (isMlir_)
      command.words.insert(command.words.end(),
                           {"--allow-unregistered-dialect", "--reduction-tree=" + asking,
                            "--opt-reduction-pass=opt-pass=symbol-dce " + asking});
    else
      command.words.insert(command.words.end(), {"--test=/bin/sh", "--test-arg=ask"});
    if (const auto& triple = start.plan.invocation.triple;
        triple && start.language == trace::Language::Mir)
      command.words.push_back("--mtriple=" + *triple);
    child_.emplace(command);
  }

  /// Nothing once it has ended.
  std::optional<std::string> next(const std::stop_token& stop) {
    constexpr int millisecondsBetweenLooks = 20;
    std::string path;
    while (!path.ends_with('\n')) {
      if (stop.stop_requested())
        throw work::Stopped();
      if (pollfd waiting{socket_.get(), POLLIN, 0};
          poll(&waiting, 1, millisecondsBetweenLooks) <= 0)
        continue;
      std::array<char, 512> bytes{};
      const ssize_t got = recv(socket_.get(), bytes.data(), bytes.size(), 0);
      if (got <= 0)
        return std::nullopt;
      path.append(bytes.data(), got);
    }
    path.pop_back();
    return withoutFileName(Descriptor::open(scratch_.path() / path, O_RDONLY).contents());
  }

  /// The two reducers mean opposite things by a status of 0.
  void answer(bool holds) {
    send(socket_.get(), holds == isMlir_ ? "1\n" : "0\n", 2, MSG_NOSIGNAL);
  }

  std::string trouble() {
    const sandbox::Exit exit = child_ ? child_->wait(5s) : sandbox::Exit();
    if (exit.succeeded())
      return "";
    static const QRegularExpression error("^.*(error|ERROR|interesting).*$",
                                          QRegularExpression::MultilineOption);
    const QString said = error.match(QString::fromStdString(errors_.contents())).captured();
    return name_ + ' ' + exit.describe() + (said.isEmpty() ? "" : ": " + said.toStdString());
  }

private:
  bool isMlir_;
  std::string name_;
  sandbox::Scratch scratch_;
  Descriptor socket_;
  Descriptor errors_ = Descriptor::inMemory();
  std::optional<sandbox::Child> child_;
};

} // namespace

std::string Reduced::summary() const {
  using text::counted;
  return counted(start.functions, "function") + " in " + counted(start.lines, "line") + " → " +
         counted(best.functions, "function") + " in " + counted(best.lines, "line") + ", after " +
         counted(tries, "candidate");
}

Reduced reduce(const Goal& goal, const std::function<void(const Reduced&, bool)>& onTry,
               const std::stop_token& stop) {
  auto began = std::chrono::steady_clock::now();
  const auto first = std::ranges::find_if(goal.starts, [&](const Case& start) {
    began = std::chrono::steady_clock::now();
    return goal.holds(start, stop);
  });
  if (first == goal.starts.end())
    throw std::runtime_error("apart from its file, it is no longer so that " + goal.claim);
  Case best = *first;
  best.module = withoutFileName(best.module);
  // A candidate may loop for ever. One that is meant to is given no longer than the first.
  const auto patience =
      std::chrono::ceil<std::chrono::seconds>(5 * (std::chrono::steady_clock::now() - began)) + 1s;
  best.plan.patience = std::min(patience, best.plan.patience.value_or(patience));

  const std::vector<std::string> comments{"Reduced while keeping that " + goal.claim};
  Reduced state{goal.claim, sizeOf(best.module), sizeOf(best.module), 0,
                goal.test(best, comments, stop)};
  onTry(state, true);
  Reducer reducer(best, goal.reducers);
  std::unordered_map<std::size_t, bool> verdicts;
  for (Case candidate = best; auto module = reducer.next(stop);) {
    candidate.module = std::move(*module);
    const auto [known, isNew] = verdicts.try_emplace(std::hash<std::string>()(candidate.module));
    if (isNew)
      known->second = goal.holds(candidate, stop);
    reducer.answer(known->second);
    const bool isBetter = isNew && known->second && bulkOf(candidate.module) < bulkOf(best.module);
    if (isBetter) {
      best = candidate;
      state.best = sizeOf(best.module);
      state.test = goal.test(best, comments, stop);
    }
    ++state.tries;
    onTry(state, isBetter);
  }
  state.trouble = reducer.trouble();
  return state;
}

} // namespace lanescope::runner

#include "tests/differential/Oracle.h"

#include "core/text/ModuleText.h"

#include <gtest/gtest.h>

#include <QRegularExpression>

namespace lanescope::tests {
namespace {

using namespace trace;

QStringList commandFor(const QString& subcommand, const QString& file,
                       const plan::Invocation& invocation, const QStringList& options) {
  // An empty triple keeps one from being inferred, as opt infers none.
  return QStringList{subcommand, file, "--run", "none", "--mtriple", ""} + options +
         QStringList{"--"} + toQt(invocation.arguments());
}

/// Says where two long texts part, and not all of both.
testing::AssertionResult sameText(std::string_view ours, std::string_view theirs) {
  if (ours == theirs)
    return testing::AssertionSuccess();
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  const std::size_t line = ours.substr(0, at).rfind('\n') + 1;
  return testing::AssertionFailure() << "we have:\n"
                                     << ours.substr(line, 300) << "\nopt has:\n"
                                     << theirs.substr(line, 300);
}

struct PassRun {
  std::string_view passClass;
  std::string_view unit;
  std::string_view before;
  std::string_view after;
};

std::vector<PassRun> parseDumps(std::string_view dumps) {
  constexpr std::string_view opening = "; *** IR Dump ";
  std::vector<PassRun> runs;
  std::vector<PassRun> open;
  for (std::size_t at = dumps.find(opening), next = 0; at != std::string_view::npos; at = next) {
    next = dumps.find(opening, at + 1);
    const std::size_t headingEnd = dumps.find('\n', at);
    const std::string_view heading =
        dumps.substr(at + opening.size(), headingEnd - at - opening.size());
    const std::string_view module = dumps.substr(headingEnd + 1, next - headingEnd - 1);
    if (heading.starts_with("Before ")) {
      const std::size_t on = heading.find(" on ");
      open.push_back({heading.substr(7, on - 7),
                      heading.substr(on + 4, heading.rfind(" ***") - on - 4), module});
    } else {
      open.back().after = module;
      runs.push_back(open.back());
      open.pop_back();
    }
  }
  return runs;
}

/// The dump before a pass is followed by whatever that pass printed, which the trace has too.
std::string_view withoutOutput(std::string_view dump, const Trace& trace, StepIndex step) {
  for (const Note& note : trace.notes(step))
    if (note.kind == NoteKind::Output && dump.ends_with(note.text))
      dump.remove_suffix(note.text.size());
  return dump;
}

void expectSameSteps(const Trace& trace, const QStringList& arguments, std::string_view final) {
  const Result dumped =
      llvmTool("opt", arguments + QStringList{"-disable-output", "-print-before-all",
                                              "-print-after-all", "-print-module-scope"});
  std::string dumps;
  for (const std::string_view line : text::splitLines(dumped.err))
    if (line.find(" for this target (ignoring ") == std::string_view::npos)
      dumps.append(line).push_back('\n');
  const std::vector<PassRun> runs = parseDumps(dumps);

  // opt does not dump around these two.
  std::vector<StepIndex> steps;
  for (StepIndex step(1); step <= trace.lastStep(); ++step.value)
    if (const std::string& name = trace.string(trace.step(step).passClass);
        name != "VerifierPass" && name != "PrintModulePass")
      steps.push_back(step);
  ASSERT_EQ(steps.size(), runs.size());

  // A module is compared as the next pass to change it finds it. That is how it was left, but for
  // a pass manager's clean-up, which belongs to the last change.
  StepIndex lastChange(0);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Step& step = trace.step(steps[i]);
    SCOPED_TRACE("step " + std::to_string(steps[i].value) + ", " + trace.string(step.pass) +
                 " on " + std::string(runs[i].unit));
    ASSERT_EQ(trace.string(step.passClass), runs[i].passClass);
    ASSERT_EQ(step.unit.kind == UnitKind::Module ? "[module]" : trace.string(step.unit.name),
              runs[i].unit);
    const std::string_view before = withoutOutput(runs[i].before, trace, steps[i]);
    ASSERT_EQ(step.changed, before != runs[i].after) << sameText(before, runs[i].after).message();
    if (step.changed) {
      ASSERT_TRUE(
          sameText(text::ModuleText(trace, std::exchange(lastChange, steps[i])).whole(), before));
    }
  }
  ASSERT_TRUE(sameText(text::ModuleText(trace, lastChange).whole(), final));
}

struct PrintedFacts {
  std::set<std::string> divergentArguments;
  std::vector<bool> divergent;
  std::vector<Json> costs;
};

Json costValue(const QString& text) {
  return text == "Invalid" ? Json("invalid") : Json(text.toLongLong());
}

/// One entry for each defined function, in order.
std::vector<PrintedFacts> parseFacts(const std::string& printed) {
  static const QRegularExpression costs(
      R"(^Cost Model: Found costs of (?:RThru:(\S+) CodeSize:(\S+) Lat:(\S+) SizeLat:(\S+)|(\S+)) for: )");
  static const QRegularExpression verdict(R"(^(  DIVERGENT: | {13})  [^ \]])");
  static const QRegularExpression argument(R"(^  DIVERGENT: .* (%"[^"]*"|%\S+)$)");
  std::vector<PrintedFacts> functions;
  bool inBlock = false;
  for (const QString& line : QString::fromStdString(printed).split('\n')) {
    if (line.startsWith("UniformityInfo for function")) {
      functions.emplace_back();
    } else if (line.startsWith("BLOCK ") || line == "END BLOCK") {
      inBlock = line != "END BLOCK";
    } else if (const auto cost = costs.match(line); cost.hasMatch()) {
      const auto kind = [&](int group) {
        return costValue(cost.captured(cost.hasCaptured(5) ? 5 : group));
      };
      functions.back().costs.push_back({{"throughput", kind(1)},
                                        {"codeSize", kind(2)},
                                        {"latency", kind(3)},
                                        {"sizeLatency", kind(4)}});
    } else if (inBlock && line.contains(verdict)) {
      functions.back().divergent.push_back(line.startsWith("  DIVERGENT"));
    } else if (const auto name = argument.match(line); name.hasMatch()) {
      functions.back().divergentArguments.insert(name.captured(1).toStdString());
    }
  }
  return functions;
}

/// The number of instructions, or nothing if opt's own printers cannot handle the module.
std::optional<std::size_t> expectFactsOf(const std::string& module, const Json& shown,
                                         plan::Invocation invocation) {
  invocation.passes = "function(print<uniformity>,print<cost-model>)";
  const Result printed = llvmTool(
      "opt", toQt(invocation.arguments()) + QStringList{"-cost-kind=all", "-disable-output"},
      QByteArray::fromStdString(module));
  if (printed.status != 0)
    return std::nullopt;
  const std::vector<PrintedFacts> expected = parseFacts(printed.err);
  std::size_t next = 0;
  std::size_t count = 0;
  for (const Json& function : shown.at("functions")) {
    if (function.at("declaration"))
      continue;
    SCOPED_TRACE(function.at("name").get<std::string>());
    PrintedFacts theirs = expected.at(next++);
    PrintedFacts ours;
    for (const Json& argument : function.at("arguments"))
      if (argument.at("divergent"))
        ours.divergentArguments.insert(argument.at("name"));
    for (const Json& instruction : function.at("instructions")) {
      ours.divergent.push_back(instruction.at("divergent"));
      ours.costs.push_back(instruction.at("cost"));
    }
    if (theirs.divergent.empty()) // ALL VALUES UNIFORM
      theirs.divergent.resize(ours.divergent.size());
    EXPECT_EQ(ours.divergentArguments, theirs.divergentArguments);
    EXPECT_EQ(ours.divergent, theirs.divergent);
    EXPECT_EQ(Json(ours.costs), Json(theirs.costs));
    count += ours.costs.size();
  }
  EXPECT_EQ(next, expected.size());
  return count;
}

} // namespace

std::size_t expectSameFacts(const QString& file, const plan::Invocation& invocation,
                            const QString& step) {
  const auto count = expectFactsOf(
      lanescope(commandFor("ir", file, invocation, {"--step", step})).out,
      lanescope(commandFor("show", file, invocation, {"--json", "--step", step})).json(),
      invocation);
  EXPECT_TRUE(count) << "opt's printers fail at step " << step.toStdString();
  return count.value_or(0);
}

Compared expectSameAsOpt(const QString& file, const plan::Invocation& invocation,
                         std::size_t mostDumpBytes) {
  SCOPED_TRACE(invocation.command(file.toStdString()));
  const QStringList arguments = toQt(invocation.arguments()) + QStringList{file};
  const Result theirs = llvmTool("opt", arguments + QStringList{"-S"});
  const std::shared_ptr<Trace> trace = record(file, invocation);
  EXPECT_EQ(trace->outcome() == Outcome::Finished, theirs.status == 0) << theirs.err;
  if (theirs.status != 0 || trace->outcome() != Outcome::Finished)
    return {};

  Compared compared{.accepted = true};
  EXPECT_TRUE(sameText(trace->result().value_or(""), theirs.out));
  EXPECT_TRUE(sameText(text::ModuleText(*trace, trace->lastStep()).whole(), theirs.out));
  std::size_t changed = 0;
  for (StepIndex step(1); step <= trace->lastStep(); ++step.value)
    changed += trace->step(step).changed ? 1 : 0;
  if (changed == 0) {
    // No dumps are needed to see that: the input must be the output.
    EXPECT_TRUE(sameText(text::ModuleText(*trace, StepIndex(0)).whole(), theirs.out));
  } else if (2 * trace->stepCount() * theirs.out.size() <= mostDumpBytes) {
    expectSameSteps(*trace, arguments, theirs.out);
    compared.steps = trace->stepCount() - 1;
    compared.changedSteps = changed;
  }
  const auto instructions = expectFactsOf(
      theirs.out, lanescope(commandFor("show", file, invocation, {"--json"})).json(), invocation);
  compared.instructions = instructions.value_or(0);
  compared.unprinted = instructions ? 0 : 1;
  return compared;
}

} // namespace lanescope::tests

// The launch is spelt as the options of `lanescope run`, so that the test needs no host code.
#include "core/runner/Goals.h"
#include "core/runner/Replaying.h"
#include "core/runner/Reproducer.h"
#include "core/runner/Runnable.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::runner {
namespace {

std::string runCommandOf(const launch::Form& form, const std::string& cpu) {
  std::vector<std::string> words{"lanescope",
                                 "run",
                                 "%s",
                                 "--run",
                                 "none",
                                 "--kernel",
                                 form.kernel,
                                 "--grid",
                                 launch::spell(form.shape.grid),
                                 "--block",
                                 launch::spell(form.shape.block)};
  if (!cpu.empty() && !cpu.starts_with("generic"))
    words.insert(words.end(), {"--mcpu", cpu});
  if (form.shape.cluster)
    words.insert(words.end(), {"--cluster", launch::spell(*form.shape.cluster)});
  if (form.shape.sharedBytes > 0)
    words.insert(words.end(), {"--shared-bytes", std::to_string(form.shape.sharedBytes)});
  for (const launch::Field& field : form.fields)
    words.push_back("--arg=" + field.value);
  return sandbox::Command{.words = words}.spelling();
}

} // namespace

Goal goalOfFinding(const trace::Trace& trace, const plan::Request& given, trace::StepIndex step,
                   const runs::Launch& launch, launch::FindingKind kind,
                   const std::stop_token& stop) {
  if (!launch.capture)
    throw std::runtime_error("this launch was not captured: " + launch.whyNotCaptured);
  launch::Job job = jobAt(trace, step);
  launch::Job asking = job;
  asking.replay = {{*launch.capture}};
  asking.wantsForms = true;
  const Simulated spelt = simulate({}, given, {}, {std::move(asking)}, stop);
  if (spelt.forms.empty())
    throw std::runtime_error(whyNothing(spelt));
  const launch::Form form = spelt.forms.front();

  const Case start{std::exchange(job.module, ""),
                   trace::Language::Llvm,
                   {.invocation = {.cpu = job.cpu}, .confined = true, .limits = given.limits}};
  job.scrutiny = launch::Scrutiny::Checks;
  job.request = {form.kernel, form.shape};
  for (const launch::Field& field : form.fields)
    job.request->arguments.push_back(launch::Argument::parse(field.value));
  const auto findingsOf = [job, given](const Case& each, const std::stop_token& cancel) {
    plan::Request request = given;
    request.patience = each.plan.patience;
    Simulation simulation{job};
    simulation.job.module = each.module;
    const Simulated result = simulate({}, request, {}, std::move(simulation), cancel);
    if (cancel.stop_requested())
      throw work::Stopped();
    return result.findings();
  };

  std::set<launch::FindingKind> known{kind};
  for (const launch::Finding& finding : launch.findings)
    known.insert(finding.kind);
  return {
      form.kernel + " has a finding of " + std::string(nameOf(kind)) + " when simulated",
      {start},
      [=](const Case& each, const std::stop_token& cancel) {
        const std::vector<launch::Finding> found = findingsOf(each, cancel);
        return std::ranges::count(found, kind, &launch::Finding::kind) > 0 &&
               std::ranges::all_of(found, [&](const launch::Finding& finding) {
                 return known.contains(finding.kind);
               });
      },
      [=, cpu = job.cpu](const Case& each, const auto& comments, const std::stop_token& cancel) {
        if (kind == launch::FindingKind::NotUniform)
          for (const launch::Finding& finding : findingsOf(each, cancel))
            if (finding.kind == kind)
              return makeUniformityTest(*each.record(cancel), trace::StepIndex(0), finding);
        return each.asTestOf("not " + runCommandOf(form, cpu) + " 2>&1", comments,
                             {"CHECK: " + std::string(nameOf(kind)) + ':'});
      }};
}

} // namespace lanescope::runner

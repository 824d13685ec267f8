#include "core/runner/Bisection.h"

#include "core/runner/Runnable.h"
#include "core/text/ModuleText.h"
#include "core/work/Stop.h"

#include <cstring>
#include <numeric>

namespace lanescope::runner {

using namespace trace;
using launch::Finding;

namespace {

/// Beyond so many wave instructions in all the steps together, steps are halved and not all tried.
constexpr std::uint64_t mostWorkInTurn = 200'000'000;

/// Whether it changed anything but functions that no kernel of the run reaches.
bool matters(const Trace& trace, StepIndex step, const std::set<std::string>& kernels) {
  if (!trace.step(step).changed || trace.step(step).language != Language::Llvm)
    return false;
  const text::Names names(trace, step);
  std::vector<SymbolId> open;
  std::ranges::transform(kernels, std::back_inserter(open),
                         [&](const auto& name) { return names.findFunction(name); });
  std::set<SymbolId> reached;
  while (!open.empty()) {
    const SymbolId function = open.back();
    open.pop_back();
    if (!function.valid()) // An indirect call may reach any.
      return true;
    if (const Change* state =
            reached.insert(function).second ? text::lastStateAsIr(trace, function, step) : nullptr)
      std::ranges::transform(trace.version(state->version).calls, std::back_inserter(open),
                             &Call::callee);
  }
  return std::ranges::any_of(trace.changesAt(step), [&](const Change& change) {
    return reached.contains(change.symbol) ||
           (change.version.valid() && trace.version(change.version).kind == SymbolKind::Variable);
  });
}

/// A pass that makes a call unreachable often leaves it to a later one to delete. Not valid if no
/// step from `first` on takes a call of printf out of the kernel.
StepIndex deletionOfPrint(const Trace& trace, StepIndex first, const std::string& name) {
  const SymbolId kernel = text::Names(trace, first).findFunction(name);
  const auto printsIn = [&](const Version* version, StepIndex step) {
    std::uint32_t sites = 0;
    for (const Call& call : version ? std::span(version->calls) : std::span<const Call>())
      if (const Version* callee =
              call.callee.valid() ? text::nearestVersion(trace, call.callee, step) : nullptr)
        sites += callee->name.find("printf") != std::string::npos ? call.sites : 0;
    return sites;
  };
  for (const Change& change : trace.history(kernel))
    if (const StepIndex step = change.step; step >= first && !trace.step(step).backEnd &&
                                            printsIn(trace.versionAt(kernel, step), step) <
                                                printsIn(trace.versionBefore(kernel, step), step))
      return step;
  return {};
}

/// Lanes that have parted may print in either order.
std::multiset<std::string_view> linesOf(const std::string& printed) {
  const auto lines = text::splitLines(printed);
  return {lines.begin(), lines.end()};
}

std::vector<Finding> ofKindsNotIn(const runs::Launch& launch, const runs::Launch& other) {
  std::vector<Finding> only = launch.findings;
  std::erase_if(only, [&](const Finding& each) {
    return std::ranges::count(other.findings, each.kind, &Finding::kind) > 0;
  });
  return only;
}

struct Byte {
  std::size_t region = 0;
  std::size_t offset = 0;
};

/// Padding that one step copies and another leaves is no difference, but a result that is lost is.
std::optional<Byte> firstUnlike(const launch::Aftermath& one, const launch::Aftermath& other) {
  for (std::size_t i = 0; i < std::min(one.regions.size(), other.regions.size()); ++i) {
    const std::string& before = one.regions[i].bytes;
    const std::string& after = other.regions[i].bytes;
    for (std::size_t at = 0; before != after && at < std::min(before.size(), after.size());) {
      at = std::mismatch(before.begin() + at, before.end(), after.begin() + at, after.end()).first -
           before.begin();
      if (const std::string& written = one.regions[i].written;
          at < before.size() && (written.empty() || written.at(at) != 0))
        return Byte{i, at};
      ++at;
    }
  }
  return std::nullopt;
}

std::string at(const launch::Sighting& seen) {
  const launch::Place place = seen.place();
  return place.line > 0              ? " at line " + std::to_string(place.line)
         : place.instruction.empty() ? ""
                                     : " at `" + place.instruction + '`';
}

std::string tell(const Finding& finding) {
  return std::string(nameOf(finding.kind)) + at(finding.at) + ": " + sentenceOf(finding) + '.';
}

class Bisector {
public:
  Bisector(const runs::Execution& execution, const ReplayStep& last,
           const std::function<void(StepIndex)>& onStep)
      : last_(last), first_(execution.step), onStep_(onStep) {
    for (std::uint32_t index = 0; index < execution.launches.size(); ++index)
      if (const runs::Launch& launch = execution.launches[index];
          launch.capture && text::Names(last.trace, first_).findFunction(launch.kernel).valid()) {
        asked_.captures.push_back(*launch.capture);
        numbers_.push_back(index);
      } else if (leftOut_++ == 0) {
        whyLeftOut_ = launch.capture ? "its kernel is of another module" : launch.whyNotCaptured;
      }
    if (numbers_.empty())
      throw std::runtime_error(leftOut_ == 0 ? "the program launched no kernel"
                                             : "no launch was captured: " + whyLeftOut_);
  }

  runs::Verdict run();

private:
  ReplayStep step(StepIndex index) const { return {last_.trace, index, last_.request, last_.stop}; }
  /// Nothing if the simulator cannot run it.
  std::optional<Simulated> runAt(StepIndex index);
  /// Among the captures.
  std::optional<std::size_t> firstUnlikeLaunch(const Simulated& now) const;
  runs::Verdict::Value valueAt(std::size_t launch, Byte byte, const Simulated& now,
                               StepIndex before) const;
  void describe(runs::Verdict& verdict, const Simulated& now, StepIndex before) const;

  const ReplayStep& last_;
  StepIndex first_;
  const std::function<void(StepIndex)>& onStep_;
  launch::Replay asked_{.wantsAftermath = true};
  std::vector<std::uint32_t> numbers_;
  std::size_t leftOut_ = 0;
  std::string whyLeftOut_;
  Simulated base_;
  std::vector<std::string> unrunnable_;
};

std::optional<Simulated> Bisector::runAt(StepIndex index) {
  onStep_(index);
  Simulated now = replay(step(index), asked_, launch::Scrutiny::Checks);
  if (last_.stop.stop_requested())
    throw std::runtime_error("cancelled");
  const auto refusal = std::ranges::find_if(now.failures, &launch::Failure::isNotModelled);
  if (now.aftermaths.size() == numbers_.size() && refusal == now.failures.end())
    return now;
  unrunnable_.push_back("step " + std::to_string(index.value) + ": " +
                        (refusal != now.failures.end() ? refusal->text : whyNothing(now)));
  return std::nullopt;
}

std::optional<std::size_t> Bisector::firstUnlikeLaunch(const Simulated& now) const {
  for (std::size_t i = 0; i < numbers_.size(); ++i)
    if (firstUnlike(base_.aftermaths[i], now.aftermaths[i]) ||
        linesOf(base_.aftermaths[i].printed) != linesOf(now.aftermaths[i].printed) ||
        !ofKindsNotIn(base_.launches[i], now.launches[i]).empty() ||
        !ofKindsNotIn(now.launches[i], base_.launches[i]).empty())
      return i;
  return std::nullopt;
}

runs::Verdict::Value Bisector::valueAt(std::size_t launch, Byte byte, const Simulated& now,
                                       StepIndex before) const {
  const launch::CapturedRegion& old = base_.aftermaths[launch].regions[byte.region];
  runs::Verdict::Value value;
  launch::Type type = launch::i8;
  for (const StepIndex index : {now.step, before})
    if (const auto store = value.store ? std::nullopt
                                       : replay(step(index),
                                                {.captures = {asked_.captures[launch]},
                                                 .watchedAddress = old.start + byte.offset},
                                                launch::Scrutiny::Checks)
                                             .lastStore) {
      value.store = store->at;
      value.stepOfStore = index;
      type = store->type;
      byte.offset = store->at.address - old.start;
    }
  const auto spell = [&](const launch::CapturedRegion& region) {
    std::uint64_t bits = 0;
    region.bytes.copy(reinterpret_cast<char*>(&bits), type.bytes(), byte.offset);
    return launch::spell(bits, type);
  };
  value.where =
      "byte " + std::to_string(byte.offset) + " of " + (old.name.empty() ? "a buffer" : old.name);
  value.before = spell(old);
  value.after = spell(now.aftermaths[launch].regions[byte.region]);
  return value;
}

void Bisector::describe(runs::Verdict& verdict, const Simulated& now, StepIndex before) const {
  const Trace& trace = last_.trace;
  const std::size_t launch = firstUnlikeLaunch(now).value_or(0);
  const std::string& pass = trace.string(trace.step(now.step).pass);
  std::vector<std::string>& text = verdict.paragraphs;
  verdict.step = now.step;
  verdict.launch = numbers_[launch];
  text.push_back(
      "After step " + std::to_string(now.step.value) + ", " + pass + ", " +
      (numbers_.size() + leftOut_ > 1 ? "launch " + std::to_string(verdict.launch + 1) + " of "
                                      : "") +
      plainNameOf(trace, now.step, now.launches[launch].kernel) + " does something else.");
  if (const auto byte = firstUnlike(base_.aftermaths[launch], now.aftermaths[launch])) {
    const auto& value = verdict.value.emplace(valueAt(launch, *byte, now, before));
    text.push_back("The first value that differs is at " + value.where + ": it was " +
                   value.before + ", and is now " + value.after + '.');
    if (value.store)
      text.back() +=
          (value.stepOfStore == now.step ? " It is stored by " : " It is no longer stored by ") +
          launch::nameOfLane(value.store->thread, value.store->block) + at(*value.store) + '.';
  }
  const auto printedBefore = linesOf(base_.aftermaths[launch].printed);
  const auto printedNow = linesOf(now.aftermaths[launch].printed);
  for (const auto& [some, others, words] :
       {std::tuple(&printedBefore, &printedNow, "It no longer prints: "),
        {&printedNow, &printedBefore, "It now prints: "}}) {
    std::vector<std::string_view> only;
    std::ranges::set_difference(*some, *others, std::back_inserter(only));
    if (std::erase(only, ""); !only.empty())
      text.push_back(words + std::string(only.front()));
  }
  if (const StepIndex later = deletionOfPrint(trace, now.step, now.launches[launch].kernel);
      printedNow.size() < printedBefore.size() && later.valid() && later != now.step)
    text.push_back("The call of printf is still in the IR here. Step " +
                   std::to_string(later.value) + ", " + trace.string(trace.step(later).pass) +
                   ", deletes it.");
  verdict.fresh = ofKindsNotIn(now.launches[launch], base_.launches[launch]);
  if (!verdict.fresh.empty())
    text.push_back("It has a new kind of finding, " + tell(verdict.fresh.front()));
  if (const auto gone = ofKindsNotIn(base_.launches[launch], now.launches[launch]); !gone.empty())
    text.push_back("It no longer has a finding of the kind " +
                   std::string(nameOf(gone.front().kind)) + '.');

  verdict.earlier = base_.launches[launch].findings;
  std::erase_if(verdict.earlier,
                [](const Finding& each) { return each.kind == launch::FindingKind::NotUniform; });
  text.push_back(
      verdict.earlier.empty()
          ? "No earlier step has a finding. So " + pass +
                " is wrong, or relies on something that the IR promises and the simulator does not "
                "check, such as fast maths or a call that is not `convergent`."
          : "The program is to blame, not the pass. It has had this since step " +
                std::to_string(first_.value) + ", " + tell(verdict.earlier.front()));
}

runs::Verdict Bisector::run() {
  const Trace& trace = last_.trace;
  auto base = runAt(first_);
  if (!base)
    throw std::runtime_error("the simulator cannot run " + unrunnable_.front());
  base_ = std::move(*base);
  std::set<std::string> kernels;
  std::uint64_t work = 0;
  for (const runs::Launch& launch : base_.launches) {
    kernels.insert(launch.kernel);
    work += launch.counts.waveInstructions;
  }
  std::vector<StepIndex> steps;
  for (auto index = trace.changedSteps().upper_bound(first_);
       index != trace.changedSteps().end() && *index <= last_.step; ++index)
    if (matters(trace, *index, kernels))
      steps.push_back(*index);

  const bool halves = work * steps.size() > mostWorkInTurn;
  std::optional<Simulated> unlike;
  StepIndex same = first_;
  for (std::size_t low = 0, high = steps.size(); low < high;) {
    const std::size_t tried = !halves ? low : unlike ? std::midpoint(low, high - 1) : high - 1;
    if (auto now = runAt(steps[tried]); !now) {
      steps.erase(steps.begin() + tried);
      --high;
    } else if (firstUnlikeLaunch(*now)) {
      unlike = std::move(now);
      high = tried;
    } else {
      same = steps[tried];
      low = tried + 1;
    }
  }

  runs::Verdict verdict;
  std::vector<std::string>& text = verdict.paragraphs;
  if (unlike) {
    describe(verdict, *unlike, same);
  } else {
    text.push_back(
        (halves ? "The program does the same at steps " + std::to_string(first_.value) + " and "
                : "The program does the same at every step from " + std::to_string(first_.value) +
                      " to ") +
        std::to_string(last_.step.value) + '.');
    verdict.earlier = base_.findings();
    if (!verdict.earlier.empty())
      text.push_back("It has a finding from the start, " + tell(verdict.earlier.front()));
  }
  if (halves)
    text.emplace_back("The launches are large, so not every step was tried. A difference that a "
                      "later pass undoes may have been missed.");
  if (leftOut_ > 0)
    text.push_back(std::to_string(leftOut_) + " of the launches were left out; for the first, " +
                   whyLeftOut_ + '.');
  if (!unrunnable_.empty())
    text.push_back(std::to_string(unrunnable_.size()) +
                   " of the steps could not be run; the first is " + unrunnable_.front() + '.');
  for (auto* findings : {&verdict.earlier, &verdict.fresh})
    for (Finding& finding : *findings)
      finding.launch = numbers_.at(finding.launch.value_or(0));
  return verdict;
}

} // namespace

runs::Verdict bisect(const runs::Execution& execution, const ReplayStep& at,
                     const std::function<void(StepIndex)>& onStep) {
  return Bisector(execution, at, onStep).run();
}

} // namespace lanescope::runner

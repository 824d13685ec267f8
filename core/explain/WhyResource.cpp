#include "core/explain/WhyResource.h"

#include "core/explain/Naming.h"
#include "core/explain/WhyOccupancy.h"
#include "core/flow/Cycles.h"
#include "core/target/Target.h"

#include <utility>

namespace lanescope::explain {
namespace {

using namespace trace;
using target::Resource;
using target::withCommas;
using Style = Paragraph::Style;

class ResourceTeller {
public:
  ResourceTeller(const Trace& trace, const Usage& usage, ResourceAnswer& answer)
      : trace_(trace), usage_(usage), at_(usage.assembly()),
        version_(*trace.versionAt(at_.function, at_.step)), answer_(answer), prose_(answer.prose) {}

  void tell(Resource resource) {
    const bool ptx = target::isNvptx(trace_.module(trace_.step(at_.step).module).triple);
    if (ptx && resource == Resource::Vgprs)
      resource = Resource::Registers;
    answer_.value = amount(resource);
    Paragraph& lead = prose_.add() << Naming(trace_, at_.step, at_.step).function(at_.function);
    if (!answer_.value)
      return tellUnknown(resource, ptx, lead);
    lead << " has " << strong(target::spell(resource, *answer_.value));
    if (resource == Resource::Occupancy) {
      lead << (ptx ? ", in warps on each multiprocessor." : ", in waves on each SIMD.");
      return tellOccupancy(trace_, usage_, answer_);
    }
    lead << (resource == Resource::Scratch ? " for each lane."
             : resource == Resource::Lds   ? " for each block."
                                           : ".");
    if (resource == Resource::Lds)
      tellShares(answer_.causes = usage_.shared(), prose_);
    else if (resource == Resource::Scratch || resource == Resource::DynamicStack)
      tellScratch();
    else if (ptx)
      tellPtxas();
    else
      tellRegisters(resource == Resource::Sgprs || resource == Resource::SgprSpills);
    if (trace_.step(at_.step).inferred && answer_.value > 0)
      prose_.add(Style::Aside)
          << "What it holds is known only where the built-in back end has run.";
  }

private:
  std::optional<std::int64_t> amount(Resource resource) const {
    return target::amountOf(version_, resource);
  }

  void tellUnknown(Resource resource, bool ptx, Paragraph& lead) {
    if (ptx && version_.resources.empty())
      lead << " is PTX, whose registers are virtual. The real ones, and so spills and occupancy, "
              "are for ptxas to choose, which was not found or could not compile it. Put it on the "
              "PATH, or set CUDA_HOME.";
    else if (ptx && resource == Resource::Sgprs)
      lead << " is PTX, and has no SGPRs.";
    else if (version_.role == Role::Plain && !version_.resources.empty())
      lead << " is no kernel, and its assembly states that only of a kernel.";
    else
      lead << " has no such figure in its assembly.";
  }

  void tellPtxas() {
    prose_.add()
        << "ptxas chose them. It does not say what they hold, and it spilt " +
               withCommas(amount(Resource::SpillStoreBytes).value_or(0)) +
               " bytes. The second number of __launch_bounds__, or .maxnreg, sets its cap.";
  }

  void tellSpills() {
    const Body body = trace_.body(version_);
    const std::vector<std::uint32_t> depths = flow::loopDepthsOf(body);
    std::map<std::uint32_t, std::pair<int, int>, std::greater<>> byDepth;
    for (std::size_t i = 0; i < body.instructions.size(); ++i)
      if (const Spill spill = body.instructions[i].spill; spill != Spill::None)
        ++(spill == Spill::Store ? byDepth[depths.at(i)].first : byDepth[depths.at(i)].second);
    if (!byDepth.empty())
      prose_.add(Style::Heading) << "Instructions that spill";
    for (const auto& [depth, counts] : byDepth)
      prose_.add(Style::Item) << withCommas(counts.first) + " stores and " +
                                     withCommas(counts.second) + " reloads "
                              << (depth == 0 ? Phrase{"outside loops"}
                                             : strong("at loop depth " + std::to_string(depth)));
  }

  void tellRegisters(bool scalar) {
    if (const auto spills = amount(scalar ? Resource::SgprSpills : Resource::VgprSpills);
        spills > 0)
      prose_.paragraphs.front() << " The allocator spilt " + withCommas(spills.value_or(0)) +
                                       (scalar ? " SGPRs." : " VGPRs.");
    const Snapshot demand = usage_.demand();
    if (!demand.valid())
      return;
    const Version& found = *trace_.versionAt(demand.function, demand.step);
    const Registers peak = found.peak.value_or(Registers());
    const std::uint32_t position = peakIn(trace_.body(found), scalar);
    const Share place = usage_.describe(
        demand,
        Naming(trace_, at_.step, demand.step).valueAt(demand.function, position).instruction);
    prose_.add() << "Before allocation, " << strong(withCommas(scalar ? peak.sgprs : peak.vgprs))
                 << ((scalar ? peak.sgprs : peak.vgprs) == 1 ? " is live at " : " are live at ")
                 << Phrase{"the peak", place.link} << onLine(place.line) + ':';
    tellShares(answer_.causes = usage_.liveAtPeak(demand, scalar), prose_);
    tellRaiser(scalar);
    if (scalar)
      prose_.add(Style::Aside) << "The total also counts what the kernel is given as it starts, "
                                  "and those kept for VCC, flat scratch and XNACK.";
    else
      tellRegisterCap(trace_, usage_, prose_);
    if (!version_.calls.empty())
      prose_.add(Style::Aside) << "A function's count is at least that of each that it calls.";
    tellSpills();
  }

  /// The pass that raised the peak most, between selection and allocation.
  void tellRaiser(bool scalar) {
    std::optional<std::int64_t> before;
    std::pair<std::int64_t, StepIndex> most{0, {}};
    for (const Change& change : trace_.history(at_.function))
      if (const Version* version = trace_.versionAt(at_.function, change.step);
          version && version->peak && change.step <= usage_.demand().step) {
        const std::int64_t now = scalar ? version->peak->sgprs : version->peak->vgprs;
        if (const std::int64_t rise = now - std::exchange(before, now).value_or(now);
            rise > most.first)
          most = {rise, change.step};
      }
    if (most.first * 20 >= before.value_or(0) && most.first > 0) // A twentieth is worth a word.
      prose_.add() << "The peak rose most, by " + withCommas(most.first) + ", at "
                   << Naming(trace_, at_.step, at_.step).step(most.second) << ".";
  }

  void tellScratch() {
    answer_.causes = usage_.scratch();
    tellShares(answer_.causes, prose_);
    const auto has = [&](Share::Kind kind) {
      return std::ranges::find(answer_.causes, kind, &Share::kind);
    };
    if (amount(Resource::DynamicStack) > 0)
      prose_.add()
          << "It also has a " << strong("dynamic stack")
          << ": it takes more at run time, for recursion, an array of a size not known, or "
             "a callee that the compiler cannot see.";
    if (const auto alloca = has(Share::Kind::Alloca); alloca != answer_.causes.end())
      tellAlloca(*alloca);
    if (has(Share::Kind::Spill) != answer_.causes.end()) {
      tellRegisterCap(trace_, usage_, prose_);
      tellSpills();
    } else if (answer_.value > 0 && !amount(Resource::Registers) && usage_.demand().valid()) {
      prose_.add() << "Nothing is spilt to it.";
    }
    if (amount(Resource::SpillStoreBytes) > 0)
      tellPtxas();
  }

  void tellAlloca(const Share& alloca) {
    const std::optional<Share> obstacle = usage_.obstacleTo(alloca);
    if (!obstacle)
      return;
    Paragraph& text = prose_.add() << (alloca.name.empty() ? "The array" : alloca.name);
    if (!obstacle->name.empty()) {
      text << " stays in memory since "
           << Phrase{"its address goes to " + obstacle->name, obstacle->link}
           << onLine(obstacle->line) + ". Inlining that call would free it.";
      return;
    }
    text << " stays in memory since it has "
         << Phrase{"an index that is not a constant", obstacle->link}
         << onLine(obstacle->line) +
                ". With only constant indices, as after unrolling, it would lie "
                "in registers";
    // The back end makes a vector of a small array.
    if (constexpr std::int64_t largestVector = 128;
        alloca.amount > largestVector && version_.target.capacity.known())
      text << ", as it also would at " << strong("128 bytes or less");
    text << ". That would take " + withCommas(alloca.amount) + " bytes off the scratch.";
  }

  const Trace& trace_;
  const Usage& usage_;
  Snapshot at_;
  const Version& version_;
  ResourceAnswer& answer_;
  Prose& prose_;
};

} // namespace

ResourceAnswer whyResource(const Trace& trace, SymbolId function, Resource resource) {
  ResourceAnswer answer;
  if (const Usage usage(trace, function); usage.assembly().valid())
    ResourceTeller(trace, usage, answer).tell(resource);
  else
    answer.prose.add(Style::Aside)
        << "Resources are those of a function's assembly, and this run makes none for it.";
  return answer;
}

void tellPeak(const Trace& trace, Snapshot at, std::uint32_t position, Prose& prose) {
  const Body body = trace.body(*trace.versionAt(at.function, at.step));
  const std::optional<Registers>& live = body.instructions.at(position).live;
  if (!live)
    return;
  Paragraph& text =
      prose.add() << "Live here: " + target::spell(Resource::Vgprs, live->vgprs) +
                         (live->agprs > 0 ? ", " + target::spell(Resource::Agprs, live->agprs)
                                          : "") +
                         " and " + target::spell(Resource::Sgprs, live->sgprs) + '.';
  if (const std::uint32_t peak = peakIn(body, false); peak != position)
    text << " See " << Naming(trace, at.step, at.step).instruction(at.function, peak, "the peak")
         << ".";
  for (const bool scalar : {false, true})
    if (peakIn(body, scalar) == position && !(scalar ? body.atSgprPeak : body.atVgprPeak).empty()) {
      prose.add() << "This is the " << strong(scalar ? "peak of SGPRs" : "peak of VGPRs")
                  << ". They hold:";
      tellShares(Usage(trace, at.function).liveAtPeak(at, scalar), prose);
    }
}

std::int64_t riseOfPeak(const Trace& trace, StepIndex step, SymbolId function) {
  const Version* before = trace.versionBefore(function, step);
  const Version* after = trace.versionAt(function, step);
  return before && after && before->peak && after->peak
             ? std::int64_t{after->peak->vgprs} - before->peak->vgprs
             : 0;
}

const Version* withResources(const Trace& trace, SymbolId function) {
  const std::span<const Change> history = trace.history(function);
  const Version* last = history.empty() || !history.back().version.valid()
                            ? nullptr
                            : &trace.version(history.back().version);
  return last && !last->resources.empty() ? last : nullptr;
}

} // namespace lanescope::explain

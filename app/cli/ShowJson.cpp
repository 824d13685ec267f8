#include "app/cli/ShowJson.h"

#include "core/explain/Lineage.h"
#include "core/explain/Naming.h"
#include "core/explain/SourceMap.h"
#include "core/flow/Cycles.h"
#include "core/target/Resources.h"
#include "core/text/ModuleText.h"

namespace lanescope::app {
namespace {

using namespace trace;

Json toJson(Uniformity uniformity) {
  return uniformity == Uniformity::Unknown ? Json() : Json(uniformity == Uniformity::Divergent);
}

Json toJson(const AttributeSet& set) {
  Json object = Json::object();
  for (const Attribute& attribute : set.attributes)
    object[attribute.name] = attribute.value;
  return object;
}

/// Null where nothing is known.
Json resourcesOf(const Version& version) {
  using enum target::Resource;
  constexpr std::array always{Occupancy, Vgprs, Agprs, Sgprs, Scratch, Lds, VgprSpills, SgprSpills};
  Json object;
  for (const target::ResourceName& each : target::resourceNames())
    if (const auto amount = target::amountOf(version, each.resource);
        amount && each.resource != DynamicStack)
      object[each.key] = *amount;
    else if (!version.resources.empty() && std::ranges::count(always, each.resource) > 0)
      object[each.key] = nullptr;
  return object;
}

class Describer {
public:
  Describer(const Trace& trace, StepIndex step)
      : trace_(trace), step_(step), module_(trace, step), names_(trace, step),
        derived_(trace, step), source_(trace) {}

  Json function(const explain::FunctionFacts& facts) const {
    const Version& version = *facts.version;
    const Body body = derived_.bodyOf(facts.symbol);
    Json callees = Json::array();
    for (const Call& call : version.calls)
      if (call.callee.valid())
        callees.push_back(names_.of(call.callee));
    Json launches = Json::array();
    for (const Launch& launch : version.launches)
      if (const std::string kernel =
              trace_.hasNamesake(launch.kernel) ? names_.of(launch.kernel) : launch.kernelName;
          !kernel.empty() && std::ranges::count(launches, Json(kernel)) == 0)
        launches.push_back(kernel);
    Json arguments = Json::array();
    for (const Argument& argument : body.arguments)
      arguments.push_back({{"name", argument.name}, {"divergent", toJson(argument.uniformity)}});
    const auto dynamic = target::amountOf(version, target::Resource::DynamicStack);
    const bool fixed = facts.clusterDims.kind == explain::ClusterDims::Kind::Fixed;
    return {{"name", facts.name},
            {"demangled", version.demangled.empty() ? Json() : Json(version.demangled)},
            {"module", version.scope.empty() ? Json() : Json(version.scope)},
            {"kernel", version.role == Role::Kernel},
            {"declaration", version.declaration},
            {"linkage", version.linkage},
            {"convergent", facts.convergent},
            {"addressTaken", facts.addressTaken},
            {"recursive", facts.recursive},
            {"callees", std::move(callees)},
            {"launches", std::move(launches)},
            {"callsIndirectly", facts.callsIndirectly},
            {"attributes", toJson(trace_.attributes(version.attributes))},
            {"clusterDims",
             {{"kind", facts.clusterDims.kindName()},
              {"dims", fixed ? Json(facts.clusterDims.dims) : Json()}}},
            {"divergenceApplies", version.analysed ? Json(version.target.hasDivergence) : Json()},
            {"resources", resourcesOf(version)},
            {"dynamicStack", dynamic ? Json(*dynamic > 0) : Json()},
            {"arguments", std::move(arguments)},
            {"instructions", instructions(body, facts.symbol)}};
  }

private:
  Json instructions(const Body& body, SymbolId function) const {
    const std::vector<InstructionId> ids = trace_.identities(*trace_.stateAt(function, step_));
    const std::vector<std::uint32_t> depths = flow::loopDepthsOf(body);
    const bool hasLines = trace_.origin().gpuSource ||
                          std::ranges::any_of(body.instructions, [](const Instruction& each) {
                            return each.sourceLine > 0;
                          });
    const std::string text = module_.numbered(body);
    const std::vector<std::string_view> lines = text::splitLines(text);
    Json all = Json::array();
    for (const Block& block : body.blocks)
      for (const Instruction& facts :
           std::span(body.instructions).subspan(block.firstInstruction, block.instructionCount)) {
        const std::string_view last = lines.at(facts.line + facts.lineCount - 1);
        const std::string_view whole(text::trim(lines.at(facts.line)).data(),
                                     last.data() + last.size());
        const std::string name = explain::resultNameIn(whole, body.language);
        Json object{{"name", name.empty() ? Json() : Json(name)},
                    {"text", whole},
                    {"block", block.name},
                    {"divergent", toJson(facts.uniformity)},
                    {"onlyCaution", facts.onlyCaution},
                    {"cost", jsonOf(facts.costs)},
                    {"convergent", explain::isConvergent(trace_, step_, facts)},
                    {"underDivergentControl", facts.uniformity == Uniformity::Unknown
                                                  ? Json()
                                                  : Json(block.underDivergentControl)}};
        if (body.language == Language::Mlir)
          object["derived"] = facts.costs != PerCostKind<Cost>();
        if (const int line = source_.lineOf(ids.at(all.size()), facts); hasLines)
          object["line"] = line > 0 ? Json(line) : Json();
        if (facts.live)
          object["live"] = jsonOf(*facts.live);
        if (facts.spill != Spill::None)
          object["spill"] = {{"kind", facts.spill == Spill::Store ? "store" : "reload"},
                             {"loopDepth", depths.at(all.size())}};
        if (facts.attributes.valid())
          object["attributes"] = toJson(trace_.attributes(facts.attributes));
        all.push_back(std::move(object));
      }
    return all;
  }

  const Trace& trace_;
  StepIndex step_;
  text::ModuleText module_;
  text::Names names_;
  explain::DerivedFacts derived_;
  explain::SourceMap source_;
};

} // namespace

void printFunctionsAsJson(const Trace& trace, StepIndex step,
                          std::span<const explain::FunctionFacts> functions) {
  Json head = jsonHead(trace);
  head["step"] = step.valid() ? Json(step.value) : Json();
  addNotes(trace, step, head);
  JsonList list(head, "functions");
  if (functions.empty())
    return;
  const Describer describe(trace, step);
  for (const explain::FunctionFacts& function : functions)
    list.add(describe.function(function));
}

} // namespace lanescope::app

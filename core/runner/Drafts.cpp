#include "core/runner/Drafts.h"

#include "core/protocol/Protocol.h"
#include "core/runner/EngineRun.h"
#include "core/sandbox/Child.h"
#include "core/text/ModuleText.h"
#include "core/trace/Codec.h"

#include <unordered_map>

namespace lanescope::runner {
namespace {

using namespace trace;

constexpr StepIndex input(0);

/// What a module's text loses of the trace that it came from.
struct Ids {
  /// In the module's order.
  std::vector<SymbolId> functions;
  std::vector<VersionId> versions;
  std::unordered_map<std::string, AttributeSetId> attributeSets;
};

Ids idsAt(const Trace& trace, StepIndex step) {
  Ids ids{.functions = trace.symbolsAt(step, SymbolKind::Function)};
  for (const SymbolId function : ids.functions)
    ids.versions.push_back(trace.stateAt(function, step)->version);
  for (AttributeSetId id(0); id.value < trace.attributeSetCount(); ++id.value)
    ids.attributeSets.emplace(trace.attributes(id).text, id);
  return ids;
}

void recordInto(Trace& trace, const std::string& engine, const std::string& module,
                const std::stop_token& stop) {
  const protocol::Task task{.inputName = "draft", .flags = {"-disable-verify"}, .confined = true};
  const sandbox::Captured said = sandbox::capture(
      {.words = {engine, protocol::serveWord}}, protocol::encode(protocol::Question{task}) + module,
      std::chrono::minutes(2), stop);
  if (!said.exit.succeeded())
    throw std::runtime_error("the engine " + said.exit.describe() + '\n' +
                             said.errors.substr(0, 2000));
  for (std::string_view rest = said.output; const auto packet = unframe(rest);)
    trace.append(*packet);
}

void complete(dump::Analysed& draft, const Trace& answer, const Ids& ids) {
  const std::vector<SymbolId> functions = answer.symbolsAt(input, SymbolKind::Function);
  if (functions.size() != ids.functions.size())
    throw std::runtime_error("the module reads back with other functions");
  std::unordered_map<SymbolId, SymbolId> ownSymbol{{}};
  for (std::size_t i = 0; i < functions.size(); ++i)
    ownSymbol[functions[i]] = ids.functions[i];

  const auto position = std::ranges::find(ids.versions, draft.id) - ids.versions.begin();
  const Version& whole = *answer.versionAt(functions.at(static_cast<std::size_t>(position)), input);
  Body body = answer.body(whole);
  if (body.instructions.size() != draft.body.instructions.size())
    throw std::runtime_error('@' + whole.name + " reads back with other instructions");
  for (std::size_t i = 0; Instruction& each : body.instructions) {
    each.line = draft.body.instructions[i++].line;
    each.callee = ownSymbol.at(each.callee);
    const auto set = ids.attributeSets.find(answer.attributes(each.attributes).text);
    each.attributes = set == ids.attributeSets.end() ? AttributeSetId() : set->second;
  }
  body.text = std::move(draft.body.text);
  body.typeUses = std::move(draft.body.typeUses);
  draft.body = std::move(body);

  draft.version.draft = false;
  draft.version.analysed = whole.analysed;
  draft.version.target = whole.target;
  draft.version.totals = whole.totals;
  draft.version.calls = whole.calls;
  for (Call& call : draft.version.calls)
    call.callee = ownSymbol.at(call.callee);
}

} // namespace

std::function<void(std::span<dump::Analysed>, const std::stop_token&)>
analyserOfDrafts(const Trace& trace, StepIndex step) {
  return [ids = idsAt(trace, step), module = text::ModuleText(trace, step).whole(),
          engine = enginePath(plan::Tool::Opt).toStdString()](std::span<dump::Analysed> drafts,
                                                              const std::stop_token& stop) {
    Trace answer;
    recordInto(answer, engine, module, stop);
    for (dump::Analysed& draft : drafts)
      complete(draft, answer, ids);
  };
}

} // namespace lanescope::runner

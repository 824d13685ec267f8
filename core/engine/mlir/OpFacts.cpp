#include "core/engine/mlir/OpFacts.h"

#include "core/engine/mlir/Blocks.h"
#include "core/flow/Cycles.h"
#include "core/text/Lines.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Demangle/Demangle.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/IR/Matchers.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

std::string spell(Attribute attribute) {
  std::string text;
  llvm::raw_string_ostream(text) << attribute;
  return text;
}

/// Such as `internal`, of `#llvm.linkage<internal>`. Empty if the op lacks the attribute.
std::string keywordOf(Operation* op, StringRef name) {
  const Attribute attribute = op->getAttr(name);
  return attribute ? StringRef(spell(attribute)).split('<').second.drop_back().str() : "";
}

/// What is part of the op's syntax, or a default that its printer leaves out.
bool goesWithoutSaying(NamedAttribute attribute) {
  constexpr std::array<StringLiteral, 20> names{"sym_name",
                                                "sym_visibility",
                                                "function_type",
                                                "arg_attrs",
                                                "res_attrs",
                                                "callee",
                                                "var_callee_type",
                                                "operandSegmentSizes",
                                                "op_bundle_sizes",
                                                "op_bundle_tags",
                                                "linkage",
                                                "CConv",
                                                "visibility_",
                                                "unnamed_addr",
                                                "TailCallKind",
                                                "fastmathFlags",
                                                "workgroup_attributions",
                                                "workgroup_attrib_attrs",
                                                "private_attrib_attrs",
                                                "kernel"};
  return llvm::is_contained(names, attribute.getName().strref());
}

Attribute constantOf(Value value, int depth = 0) {
  constexpr int deepest = 8;
  Attribute constant;
  Operation* op = value.getDefiningOp();
  if (!op || matchPattern(value, m_Constant(&constant)))
    return constant;
  if (depth == deepest || op->getNumResults() != 1 || op->getNumRegions() > 0 ||
      op->getNumSuccessors() > 0)
    return {};
  SmallVector<Attribute> operands;
  for (const Value operand : op->getOperands())
    operands.push_back(constantOf(operand, depth + 1));
  if (op->getName().stripDialect() == "unrealized_conversion_cast")
    return operands.size() == 1 ? operands.front() : Attribute();
  // Folding may change an op in place.
  const OwningOpRef<Operation*> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy.get()->fold(operands, results)) || results.empty())
    return {};
  if (const auto same = dyn_cast<Value>(results.front()))
    return constantOf(same, depth + 1);
  return cast<Attribute>(results.front());
}

trace::Extent extentOf(gpu::KernelDim3 sizes) {
  trace::Extent extent;
  for (auto [size, value] : llvm::zip(extent, std::array{sizes.x, sizes.y, sizes.z}))
    if (const auto constant = dyn_cast_if_present<IntegerAttr>(constantOf(value)))
      size = constant.getValue().trySExtValue();
  return extent;
}

std::optional<trace::Launch> launchOf(Operation* op, OpFacts::Resolve resolve) {
  const auto sized = [](auto launch) {
    trace::Launch described{.grid = extentOf(launch.getGridSizeOperandValues()),
                            .block = extentOf(launch.getBlockSizeOperandValues())};
    if (launch.hasClusterSize())
      described.cluster =
          extentOf({launch.getClusterSizeX(), launch.getClusterSizeY(), launch.getClusterSizeZ()});
    return described;
  };
  if (const auto inPlace = dyn_cast<gpu::LaunchOp>(op))
    return sized(inPlace);
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (!launch)
    return std::nullopt;
  trace::Launch described = sized(launch);
  described.kernel = resolve(launch.getKernel(), true);
  described.kernelName = launch.getKernelName().str();
  return described;
}

/// Null for a call through a value, and nothing if the op is no call.
std::optional<SymbolRefAttr> calleeOf(Operation* op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
  if (const auto callee = op->isRegistered() ? nullptr : op->getAttrOfType<SymbolRefAttr>("callee"))
    return callee;
  return std::nullopt;
}

/// An op that has regions is given its first line alone.
std::uint32_t ownLines(const PrintedOp::Start& start, ArrayRef<std::string_view> lines) {
  const std::size_t depth = text::indentationOf(lines[start.line]);
  std::uint32_t count = 1;
  for (const std::string_view line : lines.drop_front(start.line + 1)) {
    const std::size_t indentation = text::indentationOf(line);
    if (start.op->getNumRegions() > 0 || indentation < depth ||
        (indentation == depth && line.find_first_of("])}") != depth))
      break;
    ++count;
  }
  return count;
}

} // namespace

bool isFunction(Operation* op) {
  return op->isRegistered() ? isa<FunctionOpInterface>(op)
                            : op->getNumRegions() == 1 && !symbolNameOf(op).empty() &&
                                  op->hasAttr("function_type");
}

bool isScope(Operation* op) {
  return op->hasTrait<OpTrait::SymbolTable>() && !isFunction(op);
}

StringRef symbolNameOf(Operation* op) {
  const auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return name ? name.getValue() : "";
}

trace::AttributeSetId OpFacts::attributesOf(Operation* op) {
  NamedAttrList attributes;
  const auto add = [&](NamedAttribute attribute) {
    if (!goesWithoutSaying(attribute))
      attributes.set(attribute.getName(), attribute.getValue());
  };
  llvm::for_each(op->getAttrs(), add);
  if (const auto properties = dyn_cast_if_present<DictionaryAttr>(
          op->isRegistered() ? nullptr : op->getPropertiesAsAttribute()))
    llvm::for_each(properties, add);
  // The LLVM dialect's other way to say it.
  if (const auto passed = op->getAttrOfType<ArrayAttr>("passthrough");
      passed && llvm::is_contained(passed, StringAttr::get(op->getContext(), "convergent")))
    attributes.set("convergent", UnitAttr::get(op->getContext()));
  if (attributes.empty())
    return {};

  const DictionaryAttr sorted = attributes.getDictionary(op->getContext());
  trace::AttributeSetId& id = attributeSets_[sorted];
  if (id.valid())
    return id;
  trace::AttributeSet set{.text = spell(sorted)};
  for (const NamedAttribute attribute : sorted) {
    const std::string name = attribute.getName().str();
    const std::string value =
        isa<UnitAttr>(attribute.getValue()) ? "" : spell(attribute.getValue());
    const auto string = dyn_cast<StringAttr>(attribute.getValue());
    set.attributes.push_back(
        {name, string ? string.str() : value, value.empty() ? name : name + " = " + value});
  }
  return id = writer_.add(std::move(set));
}

trace::Version OpFacts::summarise(Operation* function) {
  trace::Version version{.language = trace::Language::Mlir,
                         .name = symbolNameOf(function).str(),
                         .linkage = keywordOf(function, "linkage"),
                         .declaration =
                             function->getNumRegions() == 0 || function->getRegion(0).empty(),
                         .attributes = attributesOf(function)};
  if (std::string demangled = llvm::demangle(version.name); demangled != version.name)
    version.demangled = std::move(demangled);
  const auto visibility = function->getAttrOfType<StringAttr>("sym_visibility");
  if (version.linkage.empty())
    version.linkage = visibility ? visibility.str() : "public";
  version.externallyVisible = version.linkage != "private" && version.linkage != "internal";
  if (StringRef(keywordOf(function, "CConv")).ends_with("_kernelcc") ||
      llvm::any_of(std::array{"gpu.kernel", "nvvm.kernel", "rocdl.kernel", "spirv.entry_point_abi"},
                   [&](StringRef mark) { return function->hasAttr(mark); }))
    version.role = trace::Role::Kernel;
  return version;
}

trace::Body OpFacts::describe(Operation* function, const PrintedOp& printed, bool verified,
                              Resolve resolve, trace::Version& version) {
  trace::Body body{.language = trace::Language::Mlir, .text = printed.text};
  for (const std::string& name : printed.arguments)
    body.arguments.push_back({name});
  OpPositions positions(printed.starts.size());
  for (const PrintedOp::Start& start : printed.starts)
    positions.try_emplace(start.op, positions.size());

  const std::vector<std::string_view> lines = text::splitLines(printed.text);
  llvm::MapVector<std::uint64_t, trace::Call> calls;
  body.instructions.reserve(printed.starts.size());
  for (const PrintedOp::Start& start : printed.starts) {
    const auto position = static_cast<std::uint32_t>(body.instructions.size());
    trace::Instruction& facts = body.instructions.emplace_back(start.line, ownLines(start, lines));
    if (!verified) // An op's accessors rely on what the verifier checks.
      continue;
    if (auto launch = launchOf(start.op, resolve)) {
      launch->instruction = position;
      if (auto place = start.op->getLoc()->findInstanceOf<FileLineColLoc>())
        launch->place = {static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
      version.launches.push_back(std::move(*launch));
    } else if (const auto callee = calleeOf(start.op)) {
      facts.callee = *callee ? resolve(*callee, true) : trace::SymbolId();
      facts.attributes = attributesOf(start.op);
      ++calls.try_emplace(facts.callee.value, facts.callee, 0, position).first->second.sites;
    } else if (isa<SymbolUserOpInterface>(start.op)) {
      for (const NamedAttribute attribute : start.op->getAttrs())
        if (const auto reference = dyn_cast<SymbolRefAttr>(attribute.getValue()))
          if (const trace::SymbolId taken = resolve(reference, false); taken.valid())
            version.takesAddressOf.push_back(taken);
    }
  }
  for (const auto& entry : calls)
    version.calls.push_back(entry.second);
  version.totals.instructions = std::ssize(body.instructions);
  body.blocks = flattenBlocks(function, positions, verified);
  body.cycles = flow::findLoops(body.blocks);
  return body;
}

std::vector<trace::DialectCount> OpFacts::countDialects(Operation* op,
                                                        function_ref<bool(Operation*)> apart) {
  llvm::SmallMapVector<OperationName, std::uint32_t, 16> byName;
  op->walk<WalkOrder::PreOrder>([&](Operation* each) {
    if (each != op && apart(each))
      return WalkResult::skip();
    ++byName[each->getName()];
    return WalkResult::advance();
  });
  llvm::SmallMapVector<StringRef, std::uint32_t, 8> byDialect;
  for (const auto& [name, count] : byName)
    byDialect[name.getDialectNamespace()] += count;
  std::vector<trace::DialectCount> counts;
  for (const auto& [dialect, count] : byDialect)
    counts.push_back({writer_.intern(dialect), count});
  return counts;
}

} // namespace lanescope::engine

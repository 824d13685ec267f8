// NVVM's intrinsics. Nearly each is one instruction of PTX under another spelling.
#include "core/builtins/Ptx.h"
#include "core/simulator/Memory.h"

namespace lanescope::builtins {
namespace {

std::string ptxNameOf(Type type) {
  return type == bf16 ? ".bf16" : (type.isInteger() ? ".s" : ".f") + std::to_string(type.bits);
}

/// NVVM's letters for a type, at the end of a name or around the 2 of a conversion.
std::optional<std::string_view> ptxTypeOf(std::string_view letters) {
  // clang-format off
  return lookUp<std::string_view>(letters, {
      {"f", "f32"}, {"d", "f64"}, {"h", "f16"}, {"s", "s16"}, {"us", "u16"}, {"i", "s32"},
      {"ui", "u32"}, {"ll", "s64"}, {"ull", "u64"}, {"f16", "f16"}, {"bf16", "bf16"},
      {"f16x2", "f16x2"}, {"bf16x2", "bf16x2"}, {"ff", "f32"}, {"tf32", "tf32"}});
  // clang-format on
}

/// The instruction that takes the intrinsic's operands in their order.
std::string mnemonicOf(const Call& call, std::string_view name) {
  auto words = wordsOf(name, '.');
  const std::string_view first = words.front();
  const std::size_t two = first.find('2');
  const auto from = ptxTypeOf(first.substr(0, two));
  const auto to = two == std::string_view::npos ? std::nullopt : ptxTypeOf(first.substr(two + 1));
  const auto last = words.size() > 1 ? ptxTypeOf(words.back()) : std::nullopt;
  words.resize(words.size() - (last ? 1 : 0));
  const bool toWhole = to && (to->starts_with('s') || to->starts_with('u'));
  std::string modifiers;
  for (const std::string_view word : std::span(words).subspan(1))
    modifiers += '.' + std::string(word) + (toWhole && word.size() == 2 ? "i" : "");
  if (from && to)
    return "cvt" + modifiers + '.' + std::string(*to) + '.' + std::string(*from);
  const std::string type = last ? '.' + std::string(*last)
                           : call.results.empty()
                               ? ""
                               : ptxNameOf(call.type()) + (call.results.size() == 2 ? "x2" : "");
  // clang-format off
  return std::string(lookUp<std::string_view>(first, {
      {"fmin", "min"}, {"fmax", "max"}, {"fabs", "abs"}, {"mulhi", "mul.hi"}, {"mul24", "mul24.lo"},
      {"round", "rint"}}).value_or(first)) + modifiers + type;
  // clang-format on
}

Values operandsOf(const Call& call) {
  Values operands;
  for (const Values& argument : call.arguments)
    if (argument.size() == 1 || (argument.size() == 2 && argument[0].type.bits == 16))
      operands.push_back(argument.size() == 1 ? argument[0] : call.builder.join(argument));
    else
      call.refuse();
  return operands;
}

/// The mask comes first in NVVM, and last in PTX.
Result ofWarp(const Call& call, Ptx& ptx, std::string_view name) {
  const auto words = wordsOf(name, '.');
  if (!isAmong(words[0], {"shfl", "vote", "match", "redux", "elect"}))
    return std::nullopt;
  Values operands = operandsOf(call);
  std::string mnemonic(name);
  if (words[0] == "redux") {
    const std::string_view kind = words.at(2);
    mnemonic = "redux.sync." + std::string(kind.substr(kind.size() == 4 ? 1 : 0)) +
               (kind[0] == 'u' ? ".u32" : ptxNameOf(call.type()));
    if (words.size() > 3)
      return std::nullopt;
  } else if (std::ranges::count(words, "sync") > 0) {
    std::ranges::rotate(operands, operands.begin() + 1);
  }
  if (words[0] == "shfl" || words[0] == "match")
    mnemonic = mnemonic.substr(0, mnemonic.rfind('.')) +
               (words.back().starts_with("i64") ? ".b64" : ".b32");
  Values made = ptx.run(mnemonic, operands);
  made.resize(call.results.size());
  return made;
}

Result ofMemory(const Call& call, Ptx& ptx, std::string_view name) {
  Builder& b = call.builder;
  if (dropPrefix(name, "isspacep.")) {
    const Value window = call[0] & ~(windowSize - 1);
    const Value rank = call[0].field(rankShift, 8).to(i32);
    if (name == "shared")
      return one(isEqual(window, sharedWindow) &
                 (isEqual(rank, 0) |
                  isEqual(rank, ptx.specialRegister("cluster_ctarank").value_or(rank) + 1)));
    if (name == "global")
      return one(~isEqual(window, sharedWindow) & ~isEqual(window, privateWindow));
    return name == "const" ? std::nullopt
                           : one(isEqual(window, name == "local" ? privateWindow : sharedWindow));
  }
  if (name.starts_with("ldu.global.") || name.starts_with("ldg.global.")) {
    Values made;
    b.announce(call.location(0), Access::Kind::Load, call.results.size() * call.type().bytes());
    for (const Type type : call.results)
      made.push_back(b.load(call.location(0) + std::ssize(made) * type.bytes(), type));
    return made;
  }
  if (dropPrefix(name, "atomic.")) {
    Values operands = operandsOf(call);
    operands[0] = call.location(0).address();
    return ptx.run("atom." + std::string(wordsOf(name, '.')[0]) + ptxNameOf(call.type()), operands);
  }
  if (name.starts_with("cp.async.ca.") || name.starts_with("cp.async.cg.")) {
    Values operands = operandsOf(call);
    operands.insert(operands.begin() + 2,
                    b.constant(i32, std::stoi(std::string(wordsOf(name, '.').at(5)))));
    return ptx.run("cp.async.ca.shared.global", operands);
  }
  if (isAmong(name, {"cp.async.commit.group", "cp.async.wait.group", "cp.async.wait.all"}))
    return Values();
  if (name.starts_with("mapa") || name.starts_with("getctarank"))
    return ptx.run(wordsOf(name, '.')[0], operandsOf(call));
  return std::nullopt;
}

} // namespace

Result lowerNvvm(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  Ptx ptx(b);
  if (name == "reflect")
    return one(b.constant(call.type(),
                          call.text == "__CUDA_ARCH"  ? 10 * call.surroundings.generation
                          : call.text == "__CUDA_FTZ" ? call.surroundings.flushesDenormals
                                                      : call.text == "__CUDA_PREC_SQRT" &&
                                                            call.surroundings.hasPreciseRoots));
  if (dropPrefix(name, "read.ptx.sreg.") || name == "is_explicit_cluster") {
    std::string spelt(name);
    std::ranges::replace(spelt.begin(), spelt.end() - 2, '.', '_');
    const auto value = ptx.specialRegister(spelt);
    return value ? one(value->to(call.type())) : std::nullopt;
  }
  if (name.starts_with("wmma.") || name.starts_with("mma.") || name.starts_with("ldmatrix."))
    return lowerNvvmMatrix(call, name);
  if (name == "lohi.i2d")
    return one(b.join(operandsOf(call)));
  if (name == "d2i.lo" || name == "d2i.hi")
    return one(call[0].field(name == "d2i.lo" ? 0 : 32, 32));
  if (name.starts_with("move.") || name == "internal.addrspace.wrap")
    return call.arguments.at(0);
  if (name.starts_with("membar.") || name.starts_with("fence."))
    return b.fence(!name.ends_with(".cta")), Values();
  if (name.starts_with("prefetch"))
    return Values();
  for (const auto family : {ofWarp, ofMemory})
    if (Result made = family(call, ptx, name))
      return made;

  // clang-format off
  const auto renamed = lookUp<std::string_view>(name, {
      {"sqrt.f", "sqrt.f32"}, {"flo.s", "bfind.s32"}, {"flo.u", "bfind.u32"},
      {"idp4a.s.s", "dp4a.s32.s32"}, {"idp4a.s.u", "dp4a.s32.u32"}, {"idp4a.u.s", "dp4a.u32.s32"},
      {"idp4a.u.u", "dp4a.u32.u32"}, {"fshl.clamp", "shf.l.clamp.b32"},
      {"fshr.clamp", "shf.r.clamp.b32"}});
  // clang-format on
  try {
    Values operands = operandsOf(call);
    std::string mnemonic = renamed ? std::string(*renamed) : mnemonicOf(call, name);
    if (name.starts_with("fsh"))
      std::swap(operands[0], operands[1]);
    if (name.starts_with("flo."))
      mnemonic = (call.constant(1) != 0 ? "bfind.shiftamt." : "bfind.") +
                 std::string(name.substr(4)) + std::to_string(call[0].type.bits);
    if (name.starts_with("barrier.cta."))
      dropSuffix(name, ".all") || dropSuffix(name, ".count"), mnemonic = name;
    return b.repack(ptx.run(mnemonic, operands), call.results);
  } catch (const NotModelled&) {
    call.refuse();
  }
}

} // namespace lanescope::builtins

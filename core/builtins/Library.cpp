// The functions that a module only declares, since the vendor's library was not linked: CUDA's
// __nv_*, ROCm's __ocml_* and __ockl_*, OpenCL's built-ins, and C's maths.
#include "core/builtins/Families.h"
#include "core/simulator/Worker.h"

#include <charconv>
#include <cmath>

namespace lanescope::builtins {
namespace {

/// Those that give a second result through a pointer, or an integer.
Result ofSeveralResults(const Call& call, std::string_view name) {
  if (call.arguments.empty() || call.arguments[0].size() != 1 || call[0].type.isInteger())
    return std::nullopt;
  Builder& b = call.builder;
  const Value x = call[0];
  if (isAmong(name, {"sincos", "sincospi", "modf", "frexp"})) {
    const Values both =
        lowerGeneric({b, call.surroundings, call.callee, {{x}}, {0}, {x.type, i32}}, name)
            .value_or(Values());
    b.store(call.location(call.arguments.size() - 1), both.at(1));
    if (!call.results.empty())
      return one(both[0]);
    b.store(call.location(1), both[0]);
    return Values();
  }
  const Value infinity = b.real(x.type, HUGE_VAL);
  if (name == "isnan" || name == "isnand")
    return one(isNan(x).to(call.type()));
  if (isAmong(name, {"isinf", "isinfd", "isfinite", "isfinited", "finite"}))
    return one(compareReals(name.starts_with("isinf") ? Order::equal : Order::less, magnitudeOf(x),
                            infinity)
                   .to(call.type()));
  if (name == "signbit" || name == "signbitd")
    return one(isNegative(x).to(call.type()));
  if (name == "ilogb")
    return one(b.eachLane(i32, {x}, [type = x.type](const Lane& lane) {
      return std::ilogb(launch::realOf(lane[0], type));
    }));
  if (isAmong(name, {"lrint", "llrint", "lround", "llround"}))
    return lowerGeneric(call, name);
  return std::nullopt;
}

Result ofRealsByName(const Call& call, std::string_view name) {
  if (Result made = ofSeveralResults(call, name))
    return made;
  return eachElement(call, [&](const Values& x) { return one(maths(name, x)); });
}

/// As in C, the name for floats has an f at its end.
Result byNameOfC(const Call& call, std::string_view name) {
  if (!call.arguments.empty() && call.arguments[0].size() == 1 && call[0].type == f32)
    dropSuffix(name, "f");
  return ofRealsByName(call, name);
}

Result ofOcml(const Call& call, std::string_view name) {
  dropPrefix(name, "native_");
  const auto words = wordsOf(name, '_');
  const auto roundingOf = [](std::string_view word) {
    return lookUp<Rounding>(word, {{"rte", Rounding::NearestEven},
                                   {"rtz", Rounding::TowardZero},
                                   {"rtn", Rounding::Down},
                                   {"rtp", Rounding::Up}});
  };
  if (const auto way = name.starts_with("cvt") ? roundingOf(words[0].substr(3)) : std::nullopt)
    return one(call.builder.convert(call[0], call.type(), words.back().starts_with('s'), way));
  if (words.size() == 2)
    return ofRealsByName(call, words[0]);
  const auto way = words.size() == 3 ? roundingOf(words[1]) : std::nullopt;
  if (!way || call.type().bits == 16 ||
      !isAmong(words[0], {"add", "sub", "mul", "div", "sqrt", "fma"}))
    return std::nullopt;
  return one(call.builder.rounded(
      *way, [&] { return ofRealsByName(call, words[0]).value_or(Values{call[0]}).front(); }));
}

/// OpenCL's, which ROCm's library has under the same names.
Result ofWorkItem(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (name == "get_work_dim")
    return one(b.fact(offsetof(LaunchFacts, dimensions)));
  const auto along = [&](unsigned axis) -> std::optional<Value> {
    const auto size = [&] {
      return b.fact(offsetof(LaunchFacts, block) + sizeof(std::uint32_t) * axis).to(i64);
    };
    const auto count = [&] {
      return b.fact(offsetof(LaunchFacts, grid) + sizeof(std::uint32_t) * axis).to(i64);
    };
    const auto group = [&] {
      return b.blockId(offsetof(BlockIds, inGrid) + sizeof(std::uint32_t) * axis).to(i64);
    };
    return name == "get_local_id"    ? b.threadId(axis).to(i64)
           : name == "get_group_id"  ? group()
           : name == "get_global_id" ? group() * size() + b.threadId(axis).to(i64)
           : name == "get_local_size" || name == "get_enqueued_local_size" ? size()
           : name == "get_num_groups"                                      ? count()
           : name == "get_global_size"                                     ? count() * size()
           : name == "get_global_offset"                                   ? b.constant(i64, 0)
                                                                           : std::optional<Value>();
  };
  Value made = b.constant(i64, name.ends_with("_id") || name.ends_with("_offset") ? 0 : 1);
  for (const unsigned axis : {0, 1, 2}) {
    const auto value = along(axis);
    if (!value)
      return std::nullopt;
    const auto known = call[0].constant();
    made = select(known ? b.constant(i1, *known == axis) : isEqual(call[0], axis), *value, made);
  }
  return one(made.to(call.type()));
}

/// `parameters` is the rest of the mangled name.
Result ofOpenCl(const Call& call, std::string_view name, std::string_view parameters) {
  Builder& b = call.builder;
  const bool isUnsigned = parameters.find_first_of("hjmt") != std::string_view::npos;
  if (name.starts_with("get_"))
    return ofWorkItem(call, name);
  if (name == "barrier" || name == "work_group_barrier")
    return synchroniseBlock(b), Values();
  if (name.ends_with("mem_fence") || name == "atomic_work_item_fence")
    return b.fence(true), Values();
  if (dropPrefix(name, "atomic_") || dropPrefix(name, "atom_")) {
    if (name == "cmpxchg")
      return one(b.compareExchange(call.location(0), call[1], call[2]));
    const bool steps = name == "inc" || name == "dec";
    const auto combination =
        combinationNamed(steps                                 ? (name == "inc" ? "add" : "sub")
                         : isUnsigned && name.starts_with('m') ? 'u' + std::string(name)
                                                               : std::string(name));
    if (!combination)
      return std::nullopt;
    const Value old =
        b.atomic(call.location(0), *combination, steps ? b.constant(call.type(), 1) : call[1]);
    b.poll(call.location(0), old);
    return one(old);
  }
  if ((name == "min" || name == "max") && call.type().isInteger())
    return lowerGeneric(call, (isUnsigned ? 'u' : 's') + std::string(name));
  dropPrefix(name, "native_") || dropPrefix(name, "half_");
  return ofRealsByName(call, name == "min" ? "fmin" : name == "max" ? "fmax" : name);
}

} // namespace

Result lowerLibrary(const Call& call) {
  std::string_view name = call.callee;
  if (name == "__nvvm_reflect" || name == "__nvvm_reflect_ocl")
    return lowerNvvm(call, "reflect");
  // C++'s new and delete, for which HIP has no code without ROCm.
  if (isAmong(name, {"_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}))
    return lowerService({call.builder,
                         call.surroundings,
                         name.starts_with("_Zn") ? "malloc" : "free",
                         {{call[0]}},
                         call.windows,
                         call.results});
  if (dropPrefix(name, "__nv_")) {
    dropPrefix(name, "fast_");
    if (name == "abs")
      return lowerGeneric(call, name);
    return byNameOfC(call, name == "frsqrt_rn" ? "rsqrt" : name);
  }
  if (dropPrefix(name, "__ocml_"))
    return ofOcml(call, name);
  if (dropPrefix(name, "__ockl_"))
    return ofWorkItem(call, name);
  if (!dropPrefix(name, "_Z"))
    return isAmong(name, {"add", "sub", "mul", "div", "divide", "mad", "rcp", "saturate"})
               ? std::nullopt
               : byNameOfC(call, name);
  std::size_t length = 0;
  name.remove_prefix(std::from_chars(name.data(), name.data() + name.size(), length).ptr -
                     name.data());
  return length <= name.size() && call.surroundings.isOpenCl
             ? ofOpenCl(call, name.substr(0, length), name.substr(length))
             : std::nullopt;
}

} // namespace lanescope::builtins

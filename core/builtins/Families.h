// The tables behind lower(), and what they share. Each takes the name without its family's prefix.
#pragma once

#include "core/builtins/Builtins.h"

#include <algorithm>

namespace lanescope::builtins {

using Result = std::optional<Values>;

// These give nothing for a name that they do not have.
Result lowerGeneric(const Call& call, std::string_view name);
Result lowerNvvm(const Call& call, std::string_view name);
Result lowerNvvmMatrix(const Call& call, std::string_view name);
Result lowerAmdgcn(const Call& call, std::string_view name);
Result lowerAmdgcnLanes(const Call& call, std::string_view name);
Result lowerAmdgcnBuffer(const Call& call, std::string_view name);
Result lowerAmdgcnMatrix(const Call& call, std::string_view name);
/// By the callee's whole name.
Result lowerService(const Call& call);
Result lowerLibrary(const Call& call);

/// A function of C's maths library, or of a GPU's, by its name for doubles.
std::optional<Value> maths(std::string_view name, std::span<const Value> x);

/// For each element of the results, gives `lower` that element of each argument; a scalar serves
/// for all. `lower` may give several results, as in a struct of vectors.
Result eachElement(const Call& call, const std::function<Result(const Values&)>& lower);

inline Result one(std::optional<Value> value) {
  return value ? Result(Values{*value}) : std::nullopt;
}

inline bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool dropPrefix(std::string_view& name, std::string_view prefix) {
  const bool has = name.starts_with(prefix);
  name.remove_prefix(has ? prefix.size() : 0);
  return has;
}

inline bool dropSuffix(std::string_view& name, std::string_view suffix) {
  const bool has = name.ends_with(suffix);
  name.remove_suffix(has ? suffix.size() : 0);
  return has;
}

template <typename T>
std::optional<T> lookUp(std::string_view name,
                        std::initializer_list<std::pair<std::string_view, T>> table) {
  for (const auto& [key, value] : table)
    if (key == name)
      return value;
  return std::nullopt;
}

std::vector<std::string_view> wordsOf(std::string_view text, char separator);
/// Takes ".x", ".y" or ".z" off the name.
std::optional<unsigned> dropAxis(std::string_view& name);
/// By the names that NVVM, PTX, AMDGPU and OpenCL give to atomics and reductions.
std::optional<Combination> combinationNamed(std::string_view name);

Value magnitudeOf(Value real);
Value isNan(Value real);
/// With denormals as zeros.
Value flushed(Value real);
/// Whether it is of one of LLVM's classes, each of which is a bit.
Value isOfClass(Value real, Value classes);
/// `high` and `low` side by side, shifted by no more than the width of one.
Value funnelLeft(Value high, Value low, Value by);
Value funnelRight(Value high, Value low, Value by);
Value reversed(Value bits);
/// Of the parts of two words, as signed or unsigned.
Value dotProduct(Value a, bool aIsSigned, Value b, bool bIsSigned, Type part);
/// The wave's instructions so far, since nothing here models time.
Value clockOf(Builder& builder);
void synchroniseBlock(Builder& builder);
void trap(Builder& builder);

} // namespace lanescope::builtins

// One instruction of PTX on values. Inline assembly and NVVM's intrinsics both come down to these.
#pragma once

#include "core/builtins/Families.h"

namespace lanescope::builtins {

struct PtxType {
  Type type;
  bool isSigned = false;
  /// 2 for such as f16x2.
  unsigned count = 1;
};

/// Such as `add.rz.ftz.f32`. Whoever lowers it takes the modifiers that it has heeded, so that one
/// which nobody knows is refused.
class Mnemonic {
public:
  explicit Mnemonic(std::string_view text);

  bool take(std::string_view modifier);
  /// The first that it has of them; or an empty one.
  std::string_view takeOneOf(std::initializer_list<std::string_view> modifiers);
  /// Such as `rz`, or with `suffix` "i" `rzi`.
  std::optional<Rounding> takeRounding(std::string_view suffix = "");
  void takeAll() { modifiers_.clear(); }
  bool isSpent() const { return modifiers_.empty(); }
  const PtxType& type(std::size_t place = 0) const;
  [[noreturn]] void refuse() const;

  std::string_view name;
  std::vector<PtxType> types;

private:
  std::string_view text_;
  std::vector<std::string_view> modifiers_;
};

/// Operands may have any type: their bits are cut or filled up to what the instruction takes. An
/// address comes first.
class Ptx {
public:
  explicit Ptx(Builder& builder) : b_(builder), carry_(builder.constant(i1, 0)) {}

  Values run(std::string_view mnemonic, const Values& operands);
  /// Such as "tid.x"; nothing for one that is not modelled.
  std::optional<Value> specialRegister(std::string_view name);

private:
  Result arithmetic(Mnemonic& m, const Values& x);
  std::optional<Value> ofIntegers(Mnemonic& m, const Values& x);
  Result ofWarp(Mnemonic& m, const Values& x);
  Result ofBarrier(Mnemonic& m, const Values& x);
  Result ofMemory(Mnemonic& m, const Values& x);

  Builder& b_;
  Value carry_;
};

inline Value fitted(Value value, Type type) {
  return value.bits().to(integer(type.bits)).as(type);
}

} // namespace lanescope::builtins

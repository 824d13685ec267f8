#include "core/builtins/Families.h"
#include "core/simulator/Reach.h"

#include <cmath>

namespace lanescope::builtins {

Value Call::operator[](std::size_t argument) const {
  if (argument >= arguments.size() || arguments[argument].size() != 1)
    refuse();
  return arguments[argument].front();
}

std::uint64_t Call::constant(std::size_t argument) const {
  const auto known = (*this)[argument].constant();
  if (!known)
    refuse();
  return *known;
}

Type Call::type() const {
  if (results.empty())
    refuse();
  return results.front();
}

Values lower(const Call& call) {
  std::string_view name = call.callee;
  Result made;
  if (dropPrefix(name, "llvm.nvvm."))
    made = lowerNvvm(call, name);
  else if (dropPrefix(name, "llvm.amdgcn."))
    made = lowerAmdgcn(call, name);
  else if (dropPrefix(name, "llvm."))
    made = lowerGeneric(call, name);
  else
    made = isService(name) ? lowerService(call) : lowerLibrary(call);
  // A function that is only declared may have any type under a name that we know.
  if (!made || !std::ranges::equal(
                   *made, call.results, {}, [](Value each) { return each.type.bits; }, &Type::bits))
    call.refuse();
  for (std::size_t i = 0; i < made->size(); ++i)
    (*made)[i].type = call.results[i];
  return *made;
}

Result eachElement(const Call& call, const std::function<Result(const Values&)>& lower) {
  std::size_t count = 1;
  for (const Values& argument : call.arguments)
    count = std::max(count, argument.size());
  Values made;
  for (std::size_t element = 0; element < count; ++element) {
    Values scalars;
    for (const Values& argument : call.arguments)
      if (!argument.empty())
        scalars.push_back(argument[element % argument.size()]);
    const Result results = lower(scalars);
    if (!results)
      return std::nullopt;
    made.resize(count * results->size());
    for (std::size_t member = 0; member < results->size(); ++member)
      made[member * count + element] = (*results)[member];
  }
  return made;
}

std::vector<std::string_view> wordsOf(std::string_view text, char separator) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= text.size(); start += words.back().size() + 1)
    words.push_back(text.substr(start, text.find(separator, start) - start));
  return words;
}

std::optional<unsigned> dropAxis(std::string_view& name) {
  return dropSuffix(name, ".x")   ? std::optional(0U)
         : dropSuffix(name, ".y") ? std::optional(1U)
         : dropSuffix(name, ".z") ? std::optional(2U)
                                  : std::nullopt;
}

std::optional<Combination> combinationNamed(std::string_view name) {
  using enum Combination;
  // clang-format off
  return lookUp<Combination>(name, {
      {"exch", Exchange}, {"xchg", Exchange}, {"swap", Exchange}, {"add", Add}, {"fadd", Add},
      {"sub", Subtract}, {"and", And}, {"or", Or}, {"xor", Xor}, {"max", Max}, {"smax", Max},
      {"fmax", Max}, {"min", Min}, {"smin", Min}, {"fmin", Min}, {"umax", UnsignedMax},
      {"umin", UnsignedMin}, {"inc", Increment}, {"dec", Decrement}});
  // clang-format on
}

Value negated(Value real) {
  return (real.bits() ^ real.type.signBit()).as(real.type);
}

Value magnitudeOf(Value real) {
  return (real.bits() & (real.type.signBit() - 1)).as(real.type);
}

Value isNan(Value real) {
  return compareReals(Order::unordered, real, real);
}

Value flushed(Value real) {
  const std::uint64_t exponent = launch::bitsOf(HUGE_VALL, real.type);
  return select(isNonZero(real.bits() & exponent), real,
                (real.bits() & real.type.signBit()).as(real.type));
}

Value isOfClass(Value real, Value classes) {
  // The bits are for a signalling NaN, a quiet one, and then from -infinity to +infinity.
  const std::uint64_t infinity = launch::bitsOf(HUGE_VALL, real.type);
  const std::uint64_t leastNormal = infinity & -infinity;
  const Value size = magnitudeOf(real).bits();
  const auto reaches = [&](std::uint64_t bound) { return (~isLess(size, bound)).to(i32); };
  const Value rank = reaches(1) + reaches(leastNormal) + reaches(infinity);
  const Value bit = select(isNan(real), reaches(infinity + leastNormal / 2),
                           select(isNegative(real), rank.with(5) - rank, rank + 6));
  return (classes >> bit).to(i1);
}

Value funnelLeft(Value high, Value low, Value by) {
  return high << by | low >> (by.with(by.type.bits) - by);
}

Value funnelRight(Value high, Value low, Value by) {
  return low >> by | high << (by.with(by.type.bits) - by);
}

Value reversed(Value bits) {
  Value made = bits.to(bits.type.bits > 32 ? i64 : i32);
  for (unsigned by = 1; by < made.type.bits; by *= 2) {
    const std::uint64_t lower = ~std::uint64_t{0} / ((std::uint64_t{1} << by) + 1);
    made = (made & lower) << by | (made >> by & lower);
  }
  return made.field(made.type.bits - bits.type.bits, bits.type.bits);
}

Value dotProduct(Value a, bool aIsSigned, Value b, bool bIsSigned, Type part) {
  Builder& builder = *a.builder;
  const Values left = builder.split(a, part);
  const Values right = builder.split(b, integer(b.type.bits / left.size()));
  Value sum = builder.constant(i32, 0);
  for (std::size_t i = 0; i < left.size(); ++i)
    sum =
        sum + builder.convert(left[i], i32, aIsSigned) * builder.convert(right[i], i32, bIsSigned);
  return sum;
}

Value clockOf(Builder& builder) {
  builder.program().blocksInteract = true;
  return builder
      .eachLane(std::array{i64}, {},
                [](const Lane& lane) { lane.give(lane.wave.worker.counts.waveInstructions); })
      .front();
}

void synchroniseBlock(Builder& builder) {
  builder.arrive({}, {}, {}, Arrival::Together);
  builder.await({});
}

void trap(Builder& builder) {
  builder.eachLane({}, {}, [](const Lane& lane) {
    lane.wave.worker.fail(lane.wave, lane.op, Trouble::Trap, "trapped");
  });
}

void copyMemory(const Location& to, const Location& from, Value bytes) {
  constexpr unsigned mostUnrolled = 256;
  Builder& b = *bytes.builder;
  const auto size = bytes.constant();
  if (!size || *size > mostUnrolled) {
    b.eachLane({}, Values{to.address(), from.address(), bytes},
               [](const Lane& x) { copyBytes(x.wave, x.op, x.number, x[0], x[1], x[2]); });
    return;
  }
  b.announce(from, Access::Kind::Load, *size);
  b.announce(to, Access::Kind::Store, *size);
  Values words;
  for (unsigned done = 0; done < *size; done += 4)
    words.push_back(b.load(from + done, integer(8 * std::min<unsigned>(*size - done, 4))));
  for (std::int64_t done = 0; const Value& word : words)
    b.store(to + std::exchange(done, done + 4), word);
}

} // namespace lanescope::builtins

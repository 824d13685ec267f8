// AMDGPU's loads, stores and atomics through a buffer resource, whose range the hardware checks.
#include "core/builtins/Families.h"

namespace lanescope::builtins {
namespace {

/// gfx1250 has widened the base and the count of records, and moved the stride.
struct ResourceLayout {
  unsigned baseBits = 48;
  unsigned recordsAt = 64;
  unsigned recordsBits = 32;
  unsigned strideAt = 48;
};

ResourceLayout layoutOf(const Surroundings& surroundings) {
  return surroundings.hasWideResources ? ResourceLayout{57, 57, 45, 108} : ResourceLayout();
}

Value fieldOf(std::span<const Value> resource, unsigned first, unsigned count) {
  const Value low = first < 64 ? resource[0] >> first : resource[1] >> (first - 64);
  return (first < 64 && first + count > 64 ? low | resource[1] << (64 - first) : low) &
         integer(count).allOnes();
}

Values makeResource(const Call& call) {
  const ResourceLayout layout = layoutOf(call.surroundings);
  Values halves(2, call.builder.constant(i64, 0));
  const auto put = [&](Value value, unsigned first, unsigned count) {
    value = value.to(i64) & integer(count).allOnes();
    halves[first / 64] = halves[first / 64] | value << first % 64;
    if (first < 64 && first + count > 64)
      halves[1] = halves[1] | value >> (64 - first);
  };
  put(call[0], 0, layout.baseBits);
  put(call[1], layout.strideAt, 16);
  put(call[2], layout.recordsAt, layout.recordsBits);
  put(call[3], call.surroundings.hasWideResources ? 124 : 96,
      call.surroundings.hasWideResources ? 4 : 32);
  if (call.results.size() == 3) // A fat pointer, whose lowest bits are its offset.
    return call.builder.repack(Values{call.builder.constant(i32, 0), halves[0], halves[1]},
                               call.results);
  return halves;
}

} // namespace

Values accessBuffer(const Surroundings& surroundings, const BufferPlace& place, unsigned bytes,
                    const std::function<Values(const Location&)>& access) {
  Builder& b = *place.offset.builder;
  const ResourceLayout layout = layoutOf(surroundings);
  const Values resource = b.repack(place.resource, std::array{i64, i64});
  const Value records = fieldOf(resource, layout.recordsAt, layout.recordsBits);
  Value offset = place.offset.to(i64);
  Value inRange = ~isLess(records, offset + bytes);
  if (place.index) {
    const Value stride = fieldOf(resource, layout.strideAt, 14);
    inRange = select(isNonZero(stride), isLess(place.index->to(i64), records), inRange);
    offset = offset + place.index->to(i64) * stride;
  }
  const Location at{fieldOf(resource, 0, layout.baseBits) + offset};
  Values made = b.where(inRange, [&] { return access(at); });
  for (Value& each : made)
    each = select(inRange, each, 0);
  return made;
}

Result lowerAmdgcnBuffer(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (name == "make.buffer.rsrc")
    return makeResource(call);
  const bool isScalar = name == "s.buffer.load";
  const bool hasIndex = dropPrefix(name, "struct.");
  if (!hasIndex && !dropPrefix(name, isScalar ? "s." : "raw."))
    return std::nullopt;
  dropPrefix(name, "ptr.");
  const bool polls = dropPrefix(name, "atomic.");
  if (!dropPrefix(name, "buffer."))
    return std::nullopt;
  const bool isAtomic = dropPrefix(name, "atomic.");
  const auto combination = isAtomic ? combinationNamed(name) : std::nullopt;
  if (!combination && !isAmong(name, {"load", "store", "cmpswap"}))
    return std::nullopt;

  const std::size_t resource = name == "load" ? 0 : name == "cmpswap" ? 2 : 1;
  const std::size_t offset = resource + (hasIndex ? 2 : 1);
  const BufferPlace place{call.arguments.at(resource),
                          isScalar ? call[offset] : call[offset] + call[offset + 1],
                          hasIndex ? std::optional(call[resource + 1]) : std::nullopt};
  const std::size_t count = name == "store" ? call.arguments[0].size() : call.results.size();
  const Type type = name == "store" ? call.arguments[0].at(0).type : call.type();
  Values made;
  // The range is checked for each element.
  for (std::size_t i = 0; i < count; ++i) {
    const Values some = accessBuffer(
        call.surroundings, {place.resource, place.offset + i * type.bytes(), place.index},
        type.bytes(), [&](const Location& at) {
          if (i == 0 && !isAtomic)
            b.announce(at, name == "store" ? Access::Kind::Store : Access::Kind::Load,
                       count * type.bytes());
          if (name == "store")
            return b.store(at, call.arguments[0][i]), Values();
          const Value old = combination ? b.atomic(at, *combination, call.arguments[0].at(i))
                            : isAtomic  ? b.compareExchange(at, call[1], call[0])
                                        : b.load(at, type);
          if (polls || combination)
            b.poll(at, old);
          return Values{old};
        });
    made.insert(made.end(), some.begin(), some.end());
  }
  return made;
}

} // namespace lanescope::builtins

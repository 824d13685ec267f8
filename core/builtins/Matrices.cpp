// A wave's product of small matrices: NVIDIA's wmma and mma, and AMD's wmma.
//
// NVIDIA does not say which lane holds which element of a wmma fragment. Here they lie row by row,
// lane after lane. The other layouts are the documented ones. Sums are rounded once.
#include "core/builtins/Families.h"
#include "core/simulator/Wave.h"

#include <charconv>

namespace lanescope::builtins {
namespace {

struct Size {
  unsigned rows = 0;
  unsigned columns = 0;
};

/// The row and the column of a lane's element.
using Layout = std::function<Size(unsigned lane, unsigned element)>;

struct Fragment {
  Values elements;
  Layout layout;
  bool isSigned = true;
};

struct Shape {
  Size of(char matrix) const {
    return matrix == 'a' ? Size{m, k} : matrix == 'b' ? Size{k, n} : Size{m, n};
  }

  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

/// a times b plus c, laid out as c is.
Values multiply(Shape shape, const std::array<Fragment, 3>& factors, Type result, bool saturates) {
  Builder& b = *factors[0].elements.at(0).builder;
  Values operands;
  std::array<std::vector<std::uint32_t>, 3> places;
  for (std::size_t which = 0; which < 3; ++which)
    for (unsigned element = 0; const Value& each : factors[which].elements) {
      operands.push_back(b.convert(each, f64, factors[which].isSigned));
      for (unsigned lane = 0; lane < b.program().waveSize; ++lane) {
        const Size at = factors[which].layout(lane, element);
        places[which].push_back(at.rows * shape.of("abc"[which]).columns + at.columns);
      }
      ++element;
    }
  Values sums =
      b.routine(std::vector(factors[2].elements.size(), f64), operands, Builder::Effect::Acts,
                [shape, places](Wave& wave, const Op&, const Operands& registers) {
                  std::array<std::vector<double>, 3> all;
                  for (std::size_t which = 0, operand = 0; which < 3; ++which) {
                    const Size size = shape.of("abc"[which]);
                    all[which].resize(std::size_t{size.rows} * size.columns);
                    // Where several lanes hold an element, the first counts.
                    for (std::size_t i = places[which].size(); i-- > 0;)
                      all[which].at(places[which][i]) =
                          wave.row<double>(registers.in[operand + i / wave.width])[i % wave.width];
                    operand += places[which].size() / wave.width;
                  }
                  for (unsigned row = 0; row < shape.m; ++row)
                    for (unsigned step = 0; step < shape.k; ++step)
                      for (unsigned column = 0; column < shape.n; ++column)
                        all[2][row * shape.n + column] +=
                            all[0][row * shape.k + step] * all[1][step * shape.n + column];
                  for (std::size_t element = 0; element < registers.out.size(); ++element)
                    for (const unsigned lane : LanesOf(wave.active))
                      wave.row<double>(registers.out[element])[lane] =
                          all[2][places[2][element * wave.width + lane]];
                });
  for (Value& sum : sums)
    sum = result.isInteger() && !saturates ? sum.signedTo(i64).to(result) : sum.signedTo(result);
  return sums;
}

Values elementsOf(Builder& b, std::span<const Values> registers, Type element) {
  Values words;
  for (const Values& each : registers)
    words.insert(words.end(), each.begin(), each.end());
  return b.repack(words, std::vector(words.size() * words.at(0).type.bits / element.bits, element));
}

std::optional<Type> typeNamed(std::string_view name) {
  return lookUp<Type>(name, {{"f16", f16},
                             {"bf16", bf16},
                             {"f32", f32},
                             {"tf32", f32},
                             {"f64", f64},
                             {"s8", i8},
                             {"u8", i8},
                             {"iu8", i8},
                             {"s32", i32},
                             {"i32", i32},
                             {"iu4", integer(4)}});
}

Layout inRows(Size size, std::size_t count) {
  return [=](unsigned lane, unsigned element) {
    const unsigned place = (lane * count + element) % (std::size_t{size.rows} * size.columns);
    return Size{place / size.columns, place % size.columns};
  };
}

/// Of mma.sync, where a group of four lanes shares a row of a and c, and a column of b. `packed`
/// elements share a register.
Layout inGroups(char matrix, unsigned rows, unsigned packed) {
  return [=](unsigned lane, unsigned element) {
    const unsigned word = element / packed;
    const unsigned along = lane % 4 * packed + element % packed;
    const unsigned halves = rows / 8;
    return matrix == 'b' ? Size{word * 4 * packed + along, lane / 4}
                         : Size{lane / 4 + word % halves * 8, word / halves * 4 * packed + along};
  };
}

/// wmma.load and wmma.store.
Values transfer(const Call& call, Size size, Type type, bool byColumns, bool hasStride,
                bool stores) {
  Builder& b = call.builder;
  const Value stride = hasStride ? call[call.arguments.size() - 1]
                                 : b.constant(i32, byColumns ? size.rows : size.columns);
  Values elements =
      stores
          ? elementsOf(
                b,
                std::span(call.arguments).subspan(1, call.arguments.size() - (hasStride ? 2 : 1)),
                type)
          : Values(call.results.size() * call.type().bits / type.bits);
  const Layout layout = inRows(size, elements.size());
  for (unsigned i = 0; i < elements.size(); ++i) {
    const auto along = [&](bool ofRows) {
      return b.table(i32, [&](unsigned lane) {
        return ofRows ? layout(lane, i).rows : layout(lane, i).columns;
      });
    };
    const Value index = (along(!byColumns) * stride + along(byColumns)).to(call[0].type);
    const Location at{call[0] + index * type.bytes(), call.windows[0]};
    if (stores)
      b.store(at, elements[i]);
    else
      elements[i] = b.load(at, type);
  }
  return stores ? Values() : b.repack(elements, call.results);
}

/// Eight lanes in turn point to the rows of each matrix of 8 by 8 halves.
Values loadMatrices(const Call& call, bool transposes) {
  Builder& b = call.builder;
  const Value lane = b.laneId();
  Values halves;
  for (unsigned matrix = 0; matrix < call.results.size(); ++matrix)
    for (const unsigned half : {0, 1}) {
      const Value along = (lane & 3) * 2 + half;
      const Value row = b.readLane(call[0], (transposes ? along : lane >> 2) + 8 * matrix);
      halves.push_back(b.load(
          {row + ((transposes ? lane >> 2 : along) * 2).to(row.type), call.windows[0]}, i16));
    }
  return b.repack(halves, call.results);
}

} // namespace

Result lowerNvvmMatrix(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  const auto words = wordsOf(name, '.');
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  b.meet(Meeting::Sync, i32, b.constant(i32, -1), {});
  if (words[0] == "ldmatrix")
    return has("m8n8") && has("b16") ? Result(loadMatrices(call, has("trans"))) : std::nullopt;
  Shape shape;
  const auto named = std::ranges::find_if(
      words, [](std::string_view word) { return typeNamed(word).has_value(); });
  const auto first = named == words.end() ? std::nullopt : typeNamed(*named);
  // Such as m16n8k32.
  std::string_view sizes = words.at(1);
  for (unsigned* size : {&shape.m, &shape.n, &shape.k})
    if (sizes.size() > 1)
      sizes.remove_prefix(std::from_chars(&sizes[1], sizes.data() + sizes.size(), *size).ptr -
                          sizes.data());
  if (!first || shape.k == 0)
    return std::nullopt;
  if (has("load") || has("store"))
    return transfer(call, shape.of(words.at(3)[0]), *first, has("col"), has("stride"),
                    has("store"));

  const bool isOpaque = words[0] == "wmma";
  if (has("rz") || has("rm") || has("rp") || has("scale") ||
      (!isOpaque && (shape.k == 4 && *first != f64 && *named != "tf32")))
    return std::nullopt;
  // With halves, the name has the types of the result and of c; otherwise that of a, or of a and b.
  const bool ofHalves = *named == "f16" || *named == "f32";
  const Type factor = ofHalves ? f16 : *first;
  const Type addend = ofHalves ? typeNamed(words.back()).value_or(*first) : call.type();
  if (ofHalves && named + 2 < words.end() && !has("satfinite"))
    return std::nullopt;
  const auto registersFor = [&](char matrix, Type type) -> std::size_t {
    const Size size = shape.of(matrix);
    return isOpaque && type == f16 && matrix != 'c'
               ? 8
               : size.rows * size.columns * type.bits / 32 / std::max(type.bits, 32U);
  };
  std::array<Fragment, 3> factors;
  std::span<const Values> rest = call.arguments;
  for (std::size_t which = 0; const char matrix : {'a', 'b', 'c'}) {
    const Type type = matrix == 'c' ? addend : factor;
    const std::size_t count = registersFor(matrix, type);
    if (count > rest.size())
      return std::nullopt;
    Values elements = elementsOf(b, rest.first(count), type);
    rest = rest.subspan(count);
    for (Value& each : elements)
      each = *named == "tf32" && matrix != 'c' ? (each.bits() & ~0x1fffU).as(f32) : each;
    const unsigned packed = matrix == 'c' ? 2 : std::max(32 / type.bits, 1U);
    factors[which++] = {elements,
                        isOpaque ? inRows(shape.of(matrix), elements.size())
                                 : inGroups(matrix, shape.m, packed),
                        matrix == 'c' || (matrix == 'a' ? *named : words.back()) != "u8"};
  }
  return b.repack(multiply(shape, factors, call.type(), has("satfinite")), call.results);
}

Result lowerAmdgcnMatrix(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  const auto words = wordsOf(name, '.');
  const auto result = typeNamed(words[0]);
  const auto factor = words.size() == 3 ? typeNamed(words[2]) : std::nullopt;
  const bool isGfx11 = call.surroundings.generation == 11;
  const unsigned groups = b.program().waveSize / 16;
  if (!result || !factor || words[1] != "16x16x16" || (!isGfx11 && groups > 2))
    return std::nullopt;
  const bool ofIntegers = factor->isInteger();
  const auto fragment = [&](std::size_t argument, bool isB) {
    Values elements = elementsOf(b, {&call.arguments.at(argument), 1}, *factor);
    // On gfx11 each lane has a whole row of a or column of b, and later half of one.
    return Fragment{elements,
                    [=](unsigned lane, unsigned element) {
                      const unsigned step = isGfx11 ? element : lane / 16 * 8 + element;
                      return isB ? Size{step, lane % 16} : Size{lane % 16, step};
                    },
                    !ofIntegers || call.constant(argument - 1) != 0};
  };
  Values held = elementsOf(b, {&call.arguments.at(ofIntegers ? 4 : 2), 1}, *result);
  // There too, a sum of 16 bits takes a word, of which the last operand picks a half.
  const std::size_t step = isGfx11 && result->bits == 16 ? 2 : 1;
  const std::size_t half = step == 2 ? call.constant(3) : 0;
  Fragment addend{{}, [=](unsigned lane, unsigned element) {
                    return Size{isGfx11 ? element * groups + lane / 16 : lane / 16 * 8 + element,
                                lane % 16};
                  }};
  for (std::size_t i = half; i < held.size(); i += step)
    addend.elements.push_back(held[i]);
  const Values sums =
      multiply({16, 16, 16},
               {fragment(ofIntegers ? 1 : 0, false), fragment(ofIntegers ? 3 : 1, true), addend},
               *result, ofIntegers && call.constant(5) != 0);
  for (std::size_t i = 0; i < sums.size(); ++i)
    held[half + i * step] = sums[i];
  return held;
}

} // namespace lanescope::builtins

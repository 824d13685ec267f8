// AMDGPU's intrinsics for ids, barriers, control flow and arithmetic.
#include "core/builtins/Families.h"
#include "core/simulator/Worker.h"

#include <cmath>

namespace lanescope::builtins {
namespace {

using enum Operation;

std::optional<Value> ofLaunch(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (const auto axis = dropAxis(name)) {
    const std::size_t along = sizeof(std::uint32_t) * *axis;
    if (const auto offset =
            lookUp<std::size_t>(name, {{"workgroup.id", offsetof(BlockIds, inGrid)},
                                       {"cluster.id", offsetof(BlockIds, ofCluster)},
                                       {"cluster.workgroup.id", offsetof(BlockIds, inCluster)}}))
      return b.blockId(*offset + along);
    return name == "workitem.id"                ? b.threadId(*axis)
           : name == "cluster.workgroup.max.id" ? b.fact(offsetof(LaunchFacts, cluster) + along) - 1
                                                : std::optional<Value>();
  }
  if (name == "cluster.workgroup.flat.id")
    return b.blockId(offsetof(BlockIds, rankInCluster));
  if (name == "cluster.workgroup.max.flat.id")
    return b.fact(offsetof(LaunchFacts, blocksInCluster)) - 1;
  if (name == "dispatch.ptr" || name == "implicitarg.ptr")
    return b.addressOfFact(name == "dispatch.ptr" ? offsetof(LaunchFacts, packet)
                                                  : offsetof(LaunchFacts, hidden));
  if (name == "kernarg.segment.ptr")
    return b.fact(offsetof(LaunchFacts, packet.arguments), i64);
  if (name == "wavefrontsize")
    return b.constant(i32, b.program().waveSize);
  if (name == "wave.id")
    return b.eachLane(i32, {}, [](const Lane& lane) { return lane.wave.rank; });
  if (name == "lds.kernel.id" && call.surroundings.kernelNumber)
    return b.constant(i32, *call.surroundings.kernelNumber);
  if (name == "is.shared" || name == "is.private")
    return isEqual(call[0] & ~(windowSize - 1), name == "is.shared" ? sharedWindow : privateWindow);
  return name == "s.memtime" || name == "s.memrealtime" ? clockOf(b) : std::optional<Value>();
}

/// The cluster's barrier takes one signal from each block, and every wave waits for each opening.
Result ofBarrier(const Call& call, std::string_view name) {
  constexpr std::int64_t ofBlock = -1;
  constexpr std::int64_t ofCluster = -3;
  Builder& b = call.builder;
  const Value cluster = b.constant(i32, clusterBarrier);
  if (name == "s.barrier")
    return synchroniseBlock(b), Values();
  if (name == "s.cluster.barrier") {
    b.arrive(cluster, {}, {}, Arrival::Anywhere);
    b.await(cluster);
    return Values();
  }
  if (!isAmong(name, {"s.barrier.signal", "s.barrier.signal.isfirst", "s.barrier.wait"}))
    return std::nullopt;
  const std::int64_t which = launch::signedOf(call.constant(0), call[0].type);
  const bool waits = name == "s.barrier.wait";
  if (which == ofBlock) {
    Values isFirst = b.eachLane(call.results, {}, [](const Lane& lane) {
      lane.give(lane.wave.block.barriers[0].arrived == 0);
    });
    waits ? b.await({}) : b.arrive({}, {}, {}, Arrival::ForWholeWave);
    return isFirst;
  }
  if (which != ofCluster || !call.results.empty())
    return std::nullopt;
  b.routine({}, {}, Builder::Effect::Acts, [waits](Wave& wave, const Op& op, const Operands&) {
    Barrier& barrier = wave.block.cluster.barrier;
    if (waits) {
      ++wave.seats[clusterBarrier].opening;
      return;
    }
    wave.tell(op, {Event::Kind::Arrive, wave.active, clusterBarrier});
    barrier.expected = wave.block.cluster.blocks.size();
    ++barrier.arrived;
    barrier.openIfFull(0);
  });
  if (waits)
    b.await(cluster);
  return Values();
}

/// After si-annotate-control-flow these carry masks. Lanes here branch by themselves, so each needs
/// only its own bit to be right.
Result ofControlFlow(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  const auto ownBit = [&](Value mask) { return (mask >> b.laneId().to(mask.type)).to(i1); };
  if (name == "if" || name == "else") {
    const Value goes = name == "if" ? call[0] : ownBit(call[0]);
    return Values{goes, b.ballot(~goes).to(call.results.at(1))};
  }
  if (name == "if.break")
    return one(call[1] | b.ballot(call[0]).to(call.type()));
  if (name == "loop" || name == "inverse.ballot")
    return one(ownBit(call[0]));
  if (name == "unreachable" || name == "endpgm")
    return b.endLanes(), Values();
  return std::nullopt;
}

std::uint64_t pickBytes(const Lane& x) {
  const std::uint64_t bytes = x[0] << 32 | x[1];
  std::uint64_t made = 0;
  for (unsigned place = 0; place < 32; place += 8) {
    const std::uint64_t choice = x[2] >> place & 0xff;
    made |= (choice < 8    ? bytes >> 8 * choice & 0xff
             : choice < 12 ? (bytes >> (16 * (choice - 8) + 15) & 1) * 0xff
             : choice > 12 ? 0xff
                           : 0)
            << place;
  }
  return made;
}

std::optional<Value> ofIntegers(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (isAmong(name, {"mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24"})) {
    const auto wide = [&](Value x) {
      return b.convert(x.field(0, 24), i64, name.ends_with("i24"));
    };
    return (wide(call[0]) * wide(call[1]) >> (name.starts_with("mulhi") ? 32 : 0)).to(call.type());
  }
  if (name == "ubfe" || name == "sbfe") {
    const Type type = call.type();
    const Operation right = name == "sbfe" ? SShiftRight : UShiftRight;
    const Value width = call[2].to(type) & (type.bits - 1);
    const Value spare = width.with(type.bits) - width;
    return apply(right, apply(right, call[0], call[1].to(type) & (type.bits - 1)) << spare, spare);
  }
  if (name == "alignbyte")
    return funnelRight(call[0], call[1], (call[2] & 3) << 3);
  if (name == "perm")
    return b.eachLane(i32, {call[0], call[1], call[2]}, pickBytes);
  if (name == "sffbh") {
    const Value bits = select(isNegative(call[0]), ~call[0], call[0]);
    return select(isNonZero(bits), apply(LeadingZeros, bits), -1);
  }
  if (isAmong(name, {"sdot2", "udot2", "sdot4", "udot4", "sdot8", "udot8"}) &&
      call.constant(3) == 0)
    return dotProduct(b.join(call.arguments[0]), name[0] == 's', b.join(call.arguments[1]),
                      name[0] == 's', integer(32 / (name.back() - '0'))) +
           call[2];
  if ((name == "sudot4" || name == "sudot8") && call.constant(5) == 0)
    return dotProduct(call[1], call.constant(0) != 0, call[3], call.constant(2) != 0,
                      name == "sudot4" ? i8 : integer(4)) +
           call[4];
  return std::nullopt;
}

Result ofReals(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (name == "cvt.pkrtz")
    return Values{b.convert(call[0], f16, false, Rounding::TowardZero),
                  b.convert(call[1], f16, false, Rounding::TowardZero)};
  if (name == "fdot2" && call.constant(3) == 0)
    return one(call.arguments[0][0].to(f32) * call.arguments[1][0].to(f32) +
               call.arguments[0][1].to(f32) * call.arguments[1][1].to(f32) + call[2]);
  if (name == "class")
    return one(isOfClass(call[0], call[1]));
  if (name == "fmed3")
    return one(apply(FMax, apply(FMin, call[0], call[1]),
                     apply(FMin, apply(FMax, call[0], call[1]), call[2])));
  if (name == "fract")
    return one(
        select(isNan(call[0] - call[0]), call[0] - call[0],
               apply(FMin, call[0] - apply(Floor, call[0]), launch::bitsOf(1, call.type()) - 1)));
  if (name == "frexp.mant" || name == "frexp.exp") {
    const Call whole{b,
                     call.surroundings,
                     call.callee,
                     call.arguments,
                     call.windows,
                     {call[0].type, name == "frexp.exp" ? call.type() : i32}};
    return one(lowerGeneric(whole, "frexp").value_or(Values()).at(name == "frexp.exp" ? 1 : 0));
  }
  // The hardware's angles are in whole turns, and its logarithm is to base 2.
  if (name == "sin" || name == "cos")
    return one(maths(std::string(name) + "pi", Values{call[0] + call[0]}));
  const auto function = lookUp<std::string_view>(name, {{"rcp", "rcp"},
                                                        {"rsq", "rsqrt"},
                                                        {"sqrt", "sqrt"},
                                                        {"exp2", "exp2"},
                                                        {"log", "log2"},
                                                        {"tanh", "tanh"},
                                                        {"fdiv.fast", "div"},
                                                        {"fmad.ftz", "fma"}});
  return function ? eachElement(call, [&](const Values& x) { return one(maths(*function, x)); })
                  : std::nullopt;
}

} // namespace

Result lowerAmdgcn(const Call& call, std::string_view name) {
  if (name == "wave.barrier")
    return call.builder.noteMeeting(), Values();
  // These only order, wait or hint, and here all happens at once and in order.
  if (isAmong(name, {"end.cf", "sched.barrier", "sched.group.barrier", "iglp.opt", "s.waitcnt",
                     "s.sleep", "s.sleep.var", "s.nop", "s.setprio"}) ||
      (name.starts_with("s.wait.") && name.ends_with("cnt")))
    return Values();
  if (name.starts_with("wmma."))
    return lowerAmdgcnMatrix(call, name.substr(5));
  for (const auto family : {ofLaunch, ofIntegers})
    if (const auto made = family(call, name))
      return one(made);
  for (const auto family : {ofBarrier, ofControlFlow, ofReals, lowerAmdgcnLanes, lowerAmdgcnBuffer})
    if (Result made = family(call, name))
      return made;
  return std::nullopt;
}

} // namespace lanescope::builtins

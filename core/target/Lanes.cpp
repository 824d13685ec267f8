#include "core/target/Lanes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace lanescope::target {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Whether the name is `prefix` and one of the words in `stems`, up to its next dot.
bool isAmong(std::string_view name, std::string_view prefix, std::string_view stems) {
  if (!name.starts_with(prefix))
    return false;
  name.remove_prefix(prefix.size());
  for (std::size_t end = 0; !stems.empty(); stems.remove_prefix(std::min(end + 1, stems.size()))) {
    end = std::min(stems.find(' '), stems.size());
    if (name.starts_with(stems.substr(0, end)) && (name.size() == end || name[end] == '.'))
      return true;
  }
  return false;
}

/// `_Z12get_group_idj` is `get_group_id`. Any other name gives nothing.
std::string_view plainNameOf(std::string_view name) {
  if (!name.starts_with("_Z"))
    return {};
  std::size_t length = 0;
  for (name.remove_prefix(2); !name.empty() && length < name.size() &&
                              std::isdigit(static_cast<unsigned char>(name.front())) != 0;
       name.remove_prefix(1))
    length = length * 10 + static_cast<std::size_t>(name.front() - '0');
  return name.substr(0, length);
}

bool isOfTheLaunch(std::string_view name) {
  constexpr std::string_view workItemFunctions =
      "get_group_id get_local_size get_enqueued_local_size get_num_groups get_global_size "
      "get_global_offset get_work_dim";
  // The getters behind blockDim and its kin, until they are inlined: clang's, HIP's and ours.
  const bool getter =
      (has(name, "__fetch_builtin_") || has(name, "__get_") || has(name, "__read_")) &&
      std::ranges::any_of(
          std::array{"blockDim", "blockIdx", "gridDim"}, [&](const std::string& id) {
            return has(name, "_builtin_" + id + "_t") || has(name, "__lanescope_" + id);
          });
  return getter || name == "__nvvm_reflect" || name == "llvm.nvvm.reflect" ||
         name.starts_with("llvm.nvvm.read.ptx.sreg.envreg") ||
         isAmong(name, "llvm.nvvm.read.ptx.sreg.",
                 "ntid ctaid nctaid clusterid nclusterid cluster warpsize nwarpid nsmid gridid "
                 "total_smem_size aggr_smem_size dynamic_smem_size") ||
         name == "llvm.nvvm.is_explicit_cluster" || isAmong(name, "__ockl_", workItemFunctions) ||
         isAmong(plainNameOf(name), "", workItemFunctions);
}

bool isArithmetic(std::string_view name) {
  const bool library = (name.starts_with("__nv_") || name.starts_with("__ocml_")) &&
                       !has(name, "tomic") && !has(name, "_impl");
  return library ||
         isAmong(name, "llvm.",
                 "abs smin smax umin umax scmp ucmp ctpop ctlz cttz bswap bitreverse fshl fshr "
                 "sadd uadd ssub usub smul umul sshl ushl fabs copysign sqrt fma fmuladd minnum "
                 "maxnum minimum maximum minimumnum maximumnum floor ceil trunc rint nearbyint "
                 "round roundeven lround llround lrint llrint sin cos tan tanh exp exp2 exp10 log "
                 "log2 log10 pow powi ldexp frexp canonicalize is.fpclass fptosi.sat fptoui.sat "
                 "convert expect ptrmask vector.reduce") ||
         isAmong(name, "llvm.nvvm.",
                 "add mul div fma fmin fmax fabs abs neg rcp sqrt rsqrt ex2 lg2 sin cos floor ceil "
                 "round trunc saturate mulhi mul24 sad prmt fshl fshr bmsk sext zext idp2a idp4a "
                 "f2i f2ui f2ll f2ull d2i d2ui d2ll d2ull d2f i2f ui2f ll2f ull2f i2d ui2d ll2d "
                 "ull2d f2h f2bf16 ff2f16x2 ff2bf16x2 lohi");
}

} // namespace

CallResult resultOfCall(std::string_view callee) {
  if (isOfTheLaunch(callee))
    return CallResult::OfTheLaunch;
  if (isArithmetic(callee))
    return CallResult::OfItsOperands;
  if (isAmong(callee, "llvm.nvvm.", "vote.all.sync vote.any.sync vote.uni.sync vote.ballot.sync"))
    return CallResult::OfItsMask;
  if (callee.starts_with("llvm.nvvm.redux.sync."))
    return CallResult::OfItsLastMask;
  if (isAmong(callee, "llvm.nvvm.shfl.sync.idx.", "i32 f32"))
    return CallResult::OfOneLane;
  // A reduction that names how many threads take part is of those alone.
  if (isAmong(callee, "llvm.nvvm.barrier0.", "and or popc") ||
      (callee.starts_with("llvm.nvvm.barrier.cta.red.") && callee.ends_with(".all")))
    return CallResult::OfTheBlock;
  return CallResult::MayDiffer;
}

} // namespace lanescope::target

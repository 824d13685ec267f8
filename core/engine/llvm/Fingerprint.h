// A quick hash of everything that shows in a symbol's text. It is taken after every pass, so it
// hashes addresses where LLVM keeps one object for each value, and never prints.
//
// Equal fingerprints mean that nothing changed. Different ones mean only that something may have:
// a pass can rebuild the same code out of new instructions.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {

class Function;
class GlobalValue;
class Loop;
class MDNode;
class NamedMDNode;
} // namespace llvm

namespace lanescope::engine {

using Fingerprint = std::uint64_t;

/// Leaves out the names of the globals that it uses, and the content of its metadata nodes. That of
/// each block, which leaves out the names and types of its operands, is put in `blocks`.
Fingerprint fingerprint(const llvm::GlobalValue& global, std::vector<Fingerprint>& blocks);
/// In constant time: what a pass may do to a global that its own function merely uses, which is to
/// change its attributes or alignment, or to empty it.
Fingerprint outlineFingerprint(const llvm::GlobalValue& global);
/// What a loop pass may touch: the loop, the blocks that lead into and out of it, and the outline
/// of its function.
Fingerprint fingerprint(const llvm::Loop& loop);

/// What shows in a function's first line.
Fingerprint signatureFingerprint(const llvm::Function& function);

/// Leaves out the content of the nodes among its operands.
Fingerprint fingerprint(const llvm::MDNode& node);
Fingerprint fingerprint(const llvm::NamedMDNode& list);

} // namespace lanescope::engine

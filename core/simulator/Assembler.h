// Puts a Program together, one function after another. Registers are numbers until their function
// is finished; then those that live within one straight run of ops share rows.
#pragma once

#include "core/simulator/Program.h"

#include <map>
#include <unordered_map>

namespace lanescope::simulator {

enum class Label : std::int32_t {};

class Assembler {
public:
  /// Its wave size is set.
  explicit Assembler(Program& program);

  Program& program() const { return program_; }
  /// Of the ops from now on.
  void setSite(Site site) { site_ = site; }

  Register newRegister(bool wide);
  /// The same in every lane.
  Register constantRegister(std::uint64_t bits, bool wide);
  Register constantRow(bool wide, const std::function<std::uint64_t(unsigned lane)>& bitsOf);
  std::optional<std::uint64_t> constantIn(Register name) const;
  /// Zero, which a checked program does not trust.
  Register doubtfulRegister(Type type, Doubt::Cause cause);

  Label newLabel();
  void place(Label label);

  /// One that is Pure is left out if nothing uses its results.
  enum class Effect : std::uint8_t { Pure, Acts };
  void add(Op op, Effect effect, Traits traits = {});
  /// Sets the op's index to that of the operands.
  void add(Op op, Operands operands, Effect effect, Traits traits = {Flow::None});
  void addJump(Handler handler, std::initializer_list<Label> targets, Register condition = {});

  /// The ops in between run on inactive lanes too.
  void beginWholeWave();
  void endWholeWave();

  /// Gives the function all ops since the last. Its parameters are registers that they use.
  void finish(Function& function);

private:
  struct Entry {
    Op op;
    Traits traits;
    Effect effect = Effect::Acts;
    bool hasOperands = false;
    std::uint8_t targets = 0;
    /// How many labels stand before it.
    std::uint32_t run = 0;
  };
  /// Of a register, in positions of entries.
  struct Life {
    static constexpr std::uint32_t never = ~0U;

    std::uint32_t first = never;
    std::uint32_t last = 0;
    std::uint32_t reads = 0;
    /// It needs a row of its own.
    bool lasts = false;
  };

  void forEachRegister(Entry& entry, const auto& read, const auto& written);
  void dropUnused();
  void measureLives();
  void writeInPlace();
  void dropIdleJumps();
  void allocate(Function& function);

  Program& program_;
  Site site_ = 0;
  bool wholeWave_ = false;
  std::vector<Entry> entries_;
  std::vector<Life> lives_;
  /// For each label, the run that it starts.
  std::vector<std::uint32_t> labels_;
  std::uint32_t runs_ = 0;
  std::map<std::pair<std::uint64_t, bool>, Register> constants_;
  std::map<std::pair<unsigned, Doubt::Cause>, Register> doubtful_;
  std::unordered_map<std::uint32_t, std::uint64_t> bitsByPlace_;
};

} // namespace lanescope::simulator

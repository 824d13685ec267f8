#include "core/simulator/Assembler.h"

#include "core/simulator/Arithmetic.h"
#include "core/simulator/Control.h"

#include <algorithm>
#include <cstring>

namespace lanescope::simulator {

Assembler::Assembler(Program& program) : program_(program) {
  constantRegister(0, true); // So that an operand which an op lacks reads as 0.
}

Register Assembler::newRegister(bool wide) {
  lives_.push_back({.lasts = wholeWave_});
  return {static_cast<std::uint32_t>(lives_.size() - 1), wide, false};
}

Register Assembler::constantRow(bool wide, const std::function<std::uint64_t(unsigned)>& bitsOf) {
  const Register made{static_cast<std::uint32_t>(program_.constants.size()), wide};
  for (unsigned lane = 0; lane < program_.waveSize; ++lane) {
    const auto bytes = std::bit_cast<std::array<std::byte, 8>>(bitsOf(lane));
    program_.constants.insert(program_.constants.end(), bytes.begin(),
                              bytes.begin() + (wide ? 8 : 4));
  }
  const std::size_t rows = program_.constants.size() / 4 / program_.waveSize;
  program_.doubtfulConstants.lanes.resize(rows);
  program_.doubtfulConstants.details.resize(rows);
  return made;
}

Register Assembler::constantRegister(std::uint64_t bits, bool wide) {
  const auto [found, isNew] = constants_.try_emplace({bits, wide});
  if (isNew) {
    found->second = constantRow(wide, [bits](unsigned) { return bits; });
    bitsByPlace_[found->second.place] = bits;
  }
  return found->second;
}

std::optional<std::uint64_t> Assembler::constantIn(Register name) const {
  const auto found = name.constant ? bitsByPlace_.find(name.place) : bitsByPlace_.end();
  return found == bitsByPlace_.end() ? std::nullopt : std::optional(found->second);
}

Register Assembler::doubtfulRegister(Type type, Doubt::Cause cause) {
  if (!program_.isChecked())
    return constantRegister(0, type.bits > 32);
  const auto [found, isNew] = doubtful_.try_emplace({type.bits, cause});
  if (isNew) {
    found->second = constantRow(type.bits > 32, [](unsigned) { return 0; });
    bitsByPlace_[found->second.place] = 0;
    const std::size_t row = found->second.place / 4 / program_.waveSize;
    program_.doubtfulConstants.lanes[row] = ~Mask{0};
    program_.doubtfulConstants.details[row] = {type.allOnes(), 0, cause};
  }
  return found->second;
}

Label Assembler::newLabel() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::place(Label label) {
  labels_.at(static_cast<std::size_t>(label)) = ++runs_;
}

void Assembler::add(Op op, Effect effect, Traits traits) {
  op.site = site_;
  if (traits.flow == Flow::Mixes && op.result.constant)
    traits.flow = Flow::None;
  entries_.push_back({.op = op, .traits = traits, .effect = effect, .run = runs_});
}

void Assembler::add(Op op, Operands operands, Effect effect, Traits traits) {
  op.index = program_.operands.size();
  program_.operands.push_back(std::move(operands));
  add(op, effect, traits);
  entries_.back().hasOperands = true;
}

void Assembler::addJump(Handler handler, std::initializer_list<Label> targets, Register condition) {
  add({.run = handler, .in = {condition}}, Effect::Acts,
      {targets.size() > 1 ? Flow::Branch : Flow::None});
  Entry& jump = entries_.back();
  for (const Label label : targets)
    jump.op.targets.at(jump.targets++) = static_cast<std::int32_t>(label);
}

void Assembler::beginWholeWave() {
  add({runWholeWave}, Effect::Acts);
  wholeWave_ = true;
}

void Assembler::endWholeWave() {
  add({runActiveLanes}, Effect::Acts);
  wholeWave_ = false;
}

/// Leaves out constants.
void Assembler::forEachRegister(Entry& entry, const auto& read, const auto& written) {
  const auto each = [](std::span<Register> names, const auto& visit) {
    for (Register& name : names)
      if (!name.constant)
        visit(name);
  };
  Operands* const more = entry.hasOperands ? &program_.operands[entry.op.index] : nullptr;
  each(entry.op.in, read);
  each(more ? more->in : std::span<Register>(), read);
  each({&entry.op.result, 1}, written);
  each(more ? more->out : std::span<Register>(), written);
}

void Assembler::dropUnused() {
  const auto ignore = [](Register) {};
  for (Entry& entry : entries_)
    forEachRegister(entry, [&](Register name) { ++lives_[name.place].reads; }, ignore);
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    bool used = entry->effect == Effect::Acts;
    forEachRegister(*entry, ignore, [&](Register name) { used |= lives_[name.place].reads > 0; });
    if (!used) {
      forEachRegister(*entry, [&](Register name) { --lives_[name.place].reads; }, ignore);
      entry->op.run = nullptr;
    }
  }
  std::erase_if(entries_, [](const Entry& entry) { return !entry.op.run; });
}

void Assembler::measureLives() {
  for (Life& life : lives_)
    life.first = Life::never;
  for (std::uint32_t at = 0; at < entries_.size(); ++at) {
    const auto note = [&](Register name, bool isRead) {
      Life& life = lives_[name.place];
      life.lasts |=
          life.first == Life::never ? isRead : entries_[life.first].run != entries_[at].run;
      life.first = std::min(life.first, at);
      life.last = at;
    };
    forEachRegister(
        entries_[at], [&](Register name) { note(name, true); },
        [&](Register name) { note(name, false); });
  }
}

/// Where a value is made only to be copied, as for a phi, it is made in the copy's place.
void Assembler::writeInPlace() {
  const std::array copies{handlerOf(Operation::Copy, false), handlerOf(Operation::Copy, true)};
  std::vector<std::uint32_t> lastUse(lives_.size());
  for (std::uint32_t at = 0; at < entries_.size(); ++at) {
    Op& copy = entries_[at].op;
    const Register from = copy.in[0];
    const Register to = copy.result;
    const auto note = [&](Register name) { lastUse[name.place] = at; };
    if (copy.run == copies[to.wide] && entries_[at].traits.flow == Flow::Copy && !from.constant) {
      const Life& life = lives_[from.place];
      Entry& maker = entries_[life.first];
      if (!life.lasts && life.reads == 1 && maker.effect == Effect::Pure &&
          maker.op.result == from && lastUse[from.place] == life.first &&
          lastUse[to.place] <= life.first) {
        maker.op.result = to;
        copy.run = nullptr;
      }
    }
    forEachRegister(entries_[at], note, note);
  }
  std::erase_if(entries_, [](const Entry& entry) { return !entry.op.run; });
}

/// Nobody can be waiting at a label that only the op before it jumps to.
void Assembler::dropIdleJumps() {
  std::vector<std::uint32_t> jumpsTo(labels_.size());
  for (const Entry& entry : entries_)
    for (const std::int32_t label : std::span(entry.op.targets).first(entry.targets))
      ++jumpsTo[label];
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.op.run == runJump && jumpsTo[entry.op.targets[0]] == 1 &&
           labels_[entry.op.targets[0]] == entry.run + 1;
  });
}

void Assembler::allocate(Function& function) {
  std::vector<std::uint32_t> rows(lives_.size(), Life::never);
  std::array<std::vector<std::uint32_t>, 2> spare;
  const auto give = [&](Register& name) {
    std::uint32_t& row = rows[name.place];
    if (std::vector<std::uint32_t>& pool = spare[name.wide];
        row == Life::never && !lives_[name.place].lasts && !pool.empty()) {
      row = pool.back();
      pool.pop_back();
    } else if (row == Life::never) {
      row = function.frameBytes;
      function.frameBytes += program_.waveSize * (name.wide ? 8 : 4);
    }
    name.place = row;
  };
  for (Register& parameter : function.parameters) {
    lives_[parameter.place].lasts = true;
    give(parameter);
  }
  std::vector<Register> ending;
  for (std::uint32_t at = 0; at < entries_.size(); ++at) {
    const auto visit = [&](Register& name) {
      if (Life& life = lives_[name.place]; !life.lasts && life.last == at) {
        life.last = Life::never;
        ending.push_back(name);
      }
      give(name);
    };
    forEachRegister(entries_[at], visit, visit);
    for (const Register name : ending)
      spare[name.wide].push_back(rows[name.place]);
    ending.clear();
  }
}

void Assembler::finish(Function& function) {
  dropUnused();
  measureLives();
  writeInPlace();
  dropIdleJumps();
  measureLives();
  allocate(function);
  function.entry = program_.ops.size();
  for (std::int32_t at = 0; Entry& entry : entries_) {
    for (std::int32_t& target : std::span(entry.op.targets).first(entry.targets))
      target = std::ranges::lower_bound(entries_, labels_.at(target), {}, &Entry::run) -
               entries_.begin() - at;
    program_.ops.push_back(entry.op);
    if (program_.isChecked())
      program_.traits.push_back(entry.traits);
    ++at;
  }
  entries_.clear();
  lives_.clear();
  labels_.clear();
}

} // namespace lanescope::simulator

#include "core/engine/inquiry/Teller.h"

namespace lanescope::engine {

using namespace llvm;

Remedy both(const Remedy& first, const Remedy& second) {
  return {first.inIr + ", and " + second.inIr, first.inSource + ", and " + second.inSource,
          [=](Trial& trial) {
            first.apply(trial);
            second.apply(trial);
          }};
}

Teller::Teller(const Lab& lab, protocol::Account::Topic topic, const Value& subject)
    : account{.topic = topic,
              .subject = lab.mentionOf(subject).value_or(protocol::Mention()).value.value_or(0)},
      lab_(lab) {}

Teller& Teller::say() {
  account.sentences.emplace_back();
  return *this;
}

Teller& Teller::aside() {
  account.sentences.push_back({.aside = true});
  return *this;
}

Teller& Teller::blocked() {
  account.verdict = Verdict::Blocked;
  return say();
}

Teller& Teller::possible() {
  account.verdict = Verdict::Possible;
  return say() << "Nothing is in the way here. ";
}

void Teller::orUnknown() {
  if (account.verdict == Verdict::Unknown)
    say() << Strong{"We do not know why"} << ": the pass declines, and gives no reason.";
}

Teller& Teller::operator<<(StringRef text) {
  account.sentences.back().words.push_back({text.str()});
  return *this;
}

Teller& Teller::operator<<(const Strong& strong) {
  account.sentences.back().words.push_back({.text = strong.text, .strong = true});
  return *this;
}

Teller& Teller::operator<<(const Type& type) {
  std::string text;
  raw_string_ostream(text) << type;
  return *this << text;
}

Teller& Teller::operator<<(const Value& value) {
  protocol::Words words{.mention = lab_.mentionOf(value)};
  if (raw_string_ostream stream(words.text); !words.mention)
    value.printAsOperand(stream, false);
  account.sentences.back().words.push_back(std::move(words));
  return *this;
}

Teller& Teller::operator<<(Culprit culprit) {
  if (const auto mention = lab_.mentionOf(*culprit.value);
      mention && !is_contained(account.because, *mention))
    account.because.push_back(*mention);
  return *this << *culprit.value;
}

bool Teller::tellIfPossible(StringRef pass, Attempt attempt) {
  Trial asItIs(lab_);
  const auto done = attempt(asItIs);
  if (done)
    possible() << "Run on a copy, " << pass << " says: " << *done << ".";
  return done.has_value();
}

void Teller::offer(ArrayRef<Remedy> remedies, Attempt attempt) {
  for (const Remedy& remedy : remedies) {
    Trial trial(lab_);
    remedy.apply(trial);
    if (const auto done = attempt(trial)) {
      account.remedy = lab_.inquiry().forSource ? remedy.inSource : remedy.inIr;
      say() << "To have it, " << Strong{account.remedy} << ". Tried on a copy: " << *done << ".";
      return;
    }
  }
  aside() << "None of the changes that we try on a copy lets it happen.";
}

bool tellIfUnoptimised(const Function& function, Teller& teller) {
  if (function.hasOptNone())
    teller.blocked() << Culprit{&function} << " is " << Strong{"optnone"}
                     << ", as -O0 makes it, so the optimiser leaves it alone.";
  return function.hasOptNone();
}

} // namespace lanescope::engine

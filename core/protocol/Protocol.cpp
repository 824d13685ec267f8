#include "core/protocol/Protocol.h"

#include "core/trace/Records.h"

#include <unistd.h>

#include <cerrno>

namespace lanescope::trace::wire {

// clang-format off
template <> struct Fields<plan::Skip> { static void list(auto& v, auto&& f) {
  f(1, v.pass), f(2, v.unit), f(3, v.earlierRuns);
}};
template <> struct Fields<plan::StageFile> { static void list(auto& v, auto&& f) {
  f(1, v.stage), f(2, v.path), f(3, v.language);
}};
template <> struct Fields<Heirloom> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.symbol), f(3, v.ids);
}};
template <> struct Fields<Handover> { static void list(auto& v, auto&& f) {
  f(1, v.from), f(2, v.title), f(3, v.module), f(4, v.triple), f(5, v.heirlooms), f(6, v.hasSequel),
  f(7, v.afterRehearsal), f(8, v.strings);
}};
template <> struct Fields<protocol::Task> { static void list(auto& v, auto&& f) {
  f(1, v.inputName), f(2, v.source), f(3, v.flags), f(4, v.triple), f(5, v.cpu), f(6, v.features),
  f(7, v.skips), f(8, v.chunk), f(9, v.lowering), f(10, v.level), f(11, v.written),
  f(12, v.confined), f(13, v.plugins), f(14, v.program), f(15, v.toolchain),
  f(16, v.patienceSeconds), f(17, v.file), f(18, v.handover), f(19, v.shown);
}};
template <> struct Fields<protocol::Catalog> { static void list(auto& v, auto&& f) {
  f(1, v.passes), f(2, v.cpus);
}};
template <> struct Fields<protocol::Inquiry> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.cost), f(3, v.missed), f(4, v.cpu), f(5, v.features), f(6, v.flags),
  f(7, v.level), f(8, v.forSource);
}};
template <> struct Fields<protocol::Mention> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.value);
}};
template <> struct Fields<protocol::Words> { static void list(auto& v, auto&& f) {
  f(1, v.text), f(2, v.mention), f(3, v.strong);
}};
template <> struct Fields<protocol::Sentence> { static void list(auto& v, auto&& f) {
  f(1, v.words), f(2, v.aside);
}};
template <> struct Fields<protocol::Account> { static void list(auto& v, auto&& f) {
  f(1, v.topic), f(2, v.subject), f(3, v.verdict), f(4, v.sentences), f(5, v.because),
  f(6, v.remedy), f(7, v.costs.values);
}};
template <> struct Fields<protocol::Accounts> { static void list(auto& v, auto&& f) {
  f(1, v.all);
}};
template <> struct Fields<protocol::Question> { static void list(auto& v, auto&& f) {
  f(1, v.task), f(2, v.catalogOf), f(3, v.inquiry);
}};
// clang-format on

} // namespace lanescope::trace::wire

namespace lanescope::protocol {
namespace {

using Length = std::uint32_t;

void readExactly(int descriptor, char* into, std::size_t size) {
  while (size > 0) {
    const ssize_t got = read(descriptor, into, size);
    if (got == 0 || (got < 0 && errno != EINTR))
      throw std::runtime_error("the question to the engine is cut short");
    into += std::max<ssize_t>(got, 0);
    size -= static_cast<std::size_t>(std::max<ssize_t>(got, 0));
  }
}

} // namespace

std::string encode(const Question& question) {
  const std::string bytes = trace::wire::toBytes(question);
  const auto length = static_cast<Length>(bytes.size());
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + bytes;
}

Question readQuestion(int descriptor) {
  Length length = 0;
  readExactly(descriptor, reinterpret_cast<char*>(&length), sizeof length);
  std::string bytes(length, '\0');
  readExactly(descriptor, bytes.data(), length);
  return trace::wire::fromBytes<Question>(bytes);
}

std::string encode(const Accounts& accounts) {
  return trace::wire::toBytes(accounts);
}

Accounts decodeAccounts(std::string_view bytes) {
  return trace::wire::fromBytes<Accounts>(bytes);
}

std::string encode(const Catalog& catalog) {
  return trace::wire::toBytes(catalog);
}

Catalog decodeCatalog(std::string_view bytes) {
  return trace::wire::fromBytes<Catalog>(bytes);
}

} // namespace lanescope::protocol

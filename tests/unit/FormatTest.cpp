// A trace can grow: by what a later release writes, and by facts after its run.
#include "core/text/ModuleText.h"
#include "core/trace/Codec.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>
#include <protozero/pbf_writer.hpp>
#include <sqlite3.h>

namespace lanescope::tests {
namespace {

using namespace trace;

constexpr FactKind<std::string> remark{1001};
constexpr FactKind<std::string> otherRemark{1002};

std::shared_ptr<Trace> recorded() {
  return record(exampleFile("optimise.ll"),
                {.passes = "default<O1>", .triple = "amdgcn-amd-amdhsa"});
}

std::vector<std::string> everyModule(const Trace& trace) {
  std::vector<std::string> texts{text::ModuleText(trace, StepIndex(0)).whole()};
  for (const StepIndex step : trace.changedSteps())
    texts.push_back(text::ModuleText(trace, step).whole());
  return texts;
}

/// An SQL function that adds a field of each wire type to a row, under tags that we do not use.
void addFields(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(*values));
  std::string message = decompress({bytes, bytes + sqlite3_value_bytes(*values)});
  protozero::pbf_writer writer(message);
  writer.add_uint64(900, 7);
  writer.add_string(901, "a record of a later release");
  writer.add_double(902, 0.5);
  writer.add_float(903, 0.5);
  const std::string row = compress(message);
  sqlite3_result_blob64(context, row.data(), row.size(), SQLITE_TRANSIENT);
}

/// The file after the statements have run on it.
std::string altered(const Trace& trace, const char* statements) {
  const Scratch scratch;
  const QString file =
      scratch.write("a.lanescope", QByteArray::fromStdString(trace.store().bytes()));
  sqlite3* db = nullptr;
  sqlite3_open(file.toUtf8().constData(), &db);
  sqlite3_create_function(db, "later", 1, SQLITE_UTF8, nullptr, addFields, nullptr, nullptr);
  EXPECT_EQ(sqlite3_exec(db, statements, nullptr, nullptr, nullptr), SQLITE_OK)
      << sqlite3_errmsg(db);
  sqlite3_close(db);
  return contentsOf(file).toStdString();
}

TEST(Format, UnknownRecordsAndTablesAreSkipped) {
  const auto trace = recorded();
  const std::string later =
      altered(*trace, "UPDATE batches SET data = later(data);"
                      "UPDATE blobs SET data = later(data);"
                      "CREATE TABLE lanes (id INTEGER PRIMARY KEY, data BLOB NOT NULL)");
  EXPECT_EQ(everyModule(Trace(Store(later))), everyModule(*trace));
}

TEST(Format, ASchemaThatCouldRunIsRefused) {
  EXPECT_THROW(
      Store(altered(*recorded(), "CREATE TRIGGER t AFTER INSERT ON facts BEGIN SELECT 1; END")),
      TraceError);
}

TEST(Format, AnAbsentFieldIsUnknown) {
  const auto batch = decode<Batch>(compress(""));
  EXPECT_FALSE(batch.compiler);
  EXPECT_FALSE(batch.failedStep.valid());
  EXPECT_FALSE(decode<Batch>(encode(Batch{.compiler = Compiler{"some 19.1.7"}}))
                   .compiler.value_or(Compiler{.release = {1}})
                   .release.known());
}

TEST(Format, TheCompilersVersionIsStoredAsNumbers) {
  const std::string banner = llvmTool("opt", {"--version"}).out;
  const Release release = Trace(Store(recorded()->store().bytes())).release();
  EXPECT_THAT(banner, testing::HasSubstr(QString("version %1.%2.%3")
                                             .arg(release.major)
                                             .arg(release.minor)
                                             .arg(release.patch)
                                             .toStdString()));
}

TEST(Format, FactsJoinARunThatHasEndedAndAreSavedWithIt) {
  const auto trace = recorded();
  const std::vector<std::string> before = everyModule(*trace);
  const Subject step{.step = StepIndex(3)};
  const Subject version{.version = VersionId(3)};
  const Subject instruction{.step = StepIndex(3), .instruction = InstructionId(3)};
  trace->append(Batch{.facts = {makeFact<std::string>(step, remark, "stale"),
                                makeFact<std::string>(version, remark, "of a version")}});
  trace->append(
      Batch{.facts = {makeFact<std::string>(step, remark, "of a step"),
                      makeFact<std::string>(instruction, otherRemark, "of an instruction")}});
  EXPECT_THROW(trace->append(Batch{.strings = {"late"}}), TraceError);

  const Trace opened{Store(trace->store().bytes())};
  EXPECT_EQ(opened.fact(step, remark), "of a step");
  EXPECT_EQ(opened.fact(version, remark), "of a version");
  EXPECT_EQ(opened.fact(instruction, otherRemark), "of an instruction");
  EXPECT_EQ(opened.fact(instruction, remark), std::nullopt);
  EXPECT_EQ(everyModule(opened), before);
}

TEST(Format, AFormat1TraceTakesAFactAndLosesNothing) {
  for (const char* name : {"format-1", "format-1-mlir", "format-1-llc", "format-1-source"}) {
    Trace old{Store(contentsOf(inputFile(name + QString(".lanescope"))).toStdString())};
    const std::vector<std::string> before = everyModule(old);
    old.append(Batch{.facts = {makeFact<std::string>({.step = StepIndex(1)}, remark, "new")}});

    const Trace opened{Store(old.store().bytes())};
    EXPECT_EQ(opened.store().format(), Store::presentFormat) << name;
    EXPECT_EQ(opened.fact({.step = StepIndex(1)}, remark), "new") << name;
    EXPECT_EQ(opened.release().major, 22U) << name;
    EXPECT_EQ(everyModule(opened), before) << name;
  }
}

} // namespace
} // namespace lanescope::tests

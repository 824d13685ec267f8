// Each edit is checked by what LLVM reads from the edited text.
#include "core/text/SourceEdits.h"

#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

constexpr auto dims = "amdgpu-cluster-dims";
constexpr auto kernelModule = R"(; define void @grouped() in a comment
define hidden void @grouped(ptr byval({ i8 }) %p,
    i32 %n) local_unnamed_addr #0 section "text" { ret void }
define void @sharer() #0 { ret void }
define weak void @"in line"() "amdgpu-cluster-dims"="1,1,1" nounwind { ret void }
define void @alone() #1 { ret void }
define void @bare(){ ret void }
attributes #0 = { nounwind "amdgpu-cluster-dims"="2,2,2" "kept"="1" }
attributes #1 = { "amdgpu-cluster-dims"="3,3,3" })";

Json read(const std::optional<std::string>& text) {
  const Result result =
      lanescope({"show", "-", "--json"}, QByteArray::fromStdString(text.value_or("no text")));
  EXPECT_EQ(result.status, 0) << result.err << text.value_or("");
  return result.json();
}

TEST(SourceEdits, ChangeOneFunctionsAttributeAndNothingElse) {
  const Json original = read(kernelModule);
  for (const Json& edited : original["functions"])
    for (const std::optional<std::string>& value :
         {std::optional<std::string>("4,2,1"), std::optional<std::string>()}) {
      const Json after =
          read(text::withAttribute(kernelModule, edited["name"].get<std::string>(), dims, value));
      for (const Json& function : original["functions"]) {
        Json expected = function["attributes"];
        if (function == edited && value)
          expected[dims] = value.value_or("");
        else if (function == edited)
          expected.erase(dims);
        EXPECT_EQ(functionIn(after, function["name"])["attributes"], expected) << edited["name"];
      }
    }
  EXPECT_FALSE(text::withAttribute(kernelModule, "nobody", dims, "1,1,1"));
}

TEST(SourceEdits, ChangeLinkage) {
  for (const char* function : {"grouped", "in line", "bare"})
    for (const char* linkage : {"internal", "external", "linkonce_odr"})
      EXPECT_EQ(
          functionIn(read(text::withLinkage(kernelModule, function, linkage)), function)["linkage"],
          linkage);
}

} // namespace
} // namespace lanescope::tests

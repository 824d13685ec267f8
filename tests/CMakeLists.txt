set(LANESCOPE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "A folder with cases/ and corpus/ of LLVM's tests. Tests that need them skip without it")

find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

add_library(lanescope-test-support STATIC support/Programs.cpp benchmarks/Inputs.cpp)
target_compile_definitions(lanescope-test-support PRIVATE
  LANESCOPE_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}"
  LANESCOPE_SHARED_DIR="${LANESCOPE_SHARED_DIR}"
  LANESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(lanescope-test-support PUBLIC lanescope-runner nlohmann_json::nlohmann_json)
add_dependencies(lanescope-test-support engines)

add_executable(lanescope-tests
  support/main.cpp
  cli/BadInputTest.cpp cli/CasesTest.cpp cli/CommandsTest.cpp cli/FaultsTest.cpp cli/LitCommandTest.cpp cli/SavedTraceTest.cpp cli/ShareTest.cpp cli/MlirCommandsTest.cpp cli/PastedTest.cpp cli/ToolchainTest.cpp cli/WhyTest.cpp
  unit/DiffTest.cpp unit/DumpFuzzTest.cpp unit/LayoutTest.cpp unit/RunLineTest.cpp unit/SourceEditsTest.cpp
  unit/TraceTest.cpp
  differential/ChainTest.cpp differential/CorpusTest.cpp differential/DumpsTest.cpp differential/LitTest.cpp differential/MlirTest.cpp differential/Oracle.cpp
  differential/OwnInputsTest.cpp differential/ReplayTest.cpp differential/SourceTest.cpp)
target_link_libraries(lanescope-tests PRIVATE
  lanescope-test-support lanescope-diff lanescope-layout GTest::gmock Qt6::Gui)
target_precompile_headers(lanescope-tests PRIVATE <QtCore> <gmock/gmock.h> <nlohmann/json.hpp>)
add_library(lanescope-test-plugin MODULE support/Plugin.cpp)
target_include_directories(lanescope-test-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lanescope-test-plugin PRIVATE LLVM)
target_compile_options(lanescope-test-plugin PRIVATE -fno-sanitize=all) # opt loads it too.
target_link_options(lanescope-test-plugin PRIVATE -fno-sanitize=all)
target_compile_definitions(lanescope-tests PRIVATE
  LANESCOPE_TEST_PLUGIN="$<TARGET_FILE:lanescope-test-plugin>")
add_dependencies(lanescope-tests lanescope lanescope-test-plugin)
# The tests' own code waits for other programs, and takes far longer to optimise than to run.
target_compile_options(lanescope-tests PRIVATE -O0)

add_executable(lanescope-window-tests
  window/ChecksTest.cpp window/CompareTest.cpp window/GraphTest.cpp window/LargeTest.cpp window/ListingTest.cpp window/RandomWalkTest.cpp window/MlirWindowTest.cpp window/SessionTest.cpp window/SteppingTest.cpp
  window/TeachingTest.cpp window/WhatIfTest.cpp window/WhyTest.cpp window/WindowFixture.cpp)
target_link_libraries(lanescope-window-tests PRIVATE
  lanescope-test-support lanescope-window GTest::gmock Qt6::Test)
target_precompile_headers(lanescope-window-tests PRIVATE
  <QtWidgets> <QTest> <gmock/gmock.h> <nlohmann/json.hpp>)

target_compile_options(lanescope-window-tests PRIVATE -O0)

add_executable(lanescope-benchmark benchmarks/Interaction.cpp benchmarks/main.cpp)
target_link_libraries(lanescope-benchmark PRIVATE lanescope-test-support lanescope-window)
target_compile_options(lanescope-benchmark PRIVATE -O0)
add_dependencies(lanescope-benchmark lanescope)

add_subdirectory(fuzz)

foreach(tests lanescope-tests lanescope-window-tests)
  gtest_discover_tests(${tests} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600)
endforeach()

set(LANESCOPE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "A folder with cases/ and corpus/ of LLVM's tests. Tests that need them skip without it")

find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

add_library(lanescope-test-support STATIC
  support/GpuSource.cpp support/Programs.cpp benchmarks/Inputs.cpp)
lanescope_offer(lanescope-test-support tests)
target_compile_definitions(lanescope-test-support PRIVATE
  LANESCOPE_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}"
  LANESCOPE_SHARED_DIR="${LANESCOPE_SHARED_DIR}"
  LANESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(lanescope-test-support PUBLIC lanescope-runner nlohmann_json::nlohmann_json)
add_dependencies(lanescope-test-support engines)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp differential/*.cpp unit/*.cpp)
add_executable(lanescope-tests support/main.cpp ${sources})
target_link_libraries(lanescope-tests PRIVATE
  lanescope-test-support lanescope-layout lanescope-source GTest::gmock Qt6::Gui SQLite::SQLite3)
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

file(GLOB sources CONFIGURE_DEPENDS window/*.cpp)
add_executable(lanescope-window-tests ${sources})
target_link_libraries(lanescope-window-tests PRIVATE
  lanescope-test-support lanescope-window GTest::gmock Qt6::Test)
target_precompile_headers(lanescope-window-tests PRIVATE
  <QtWidgets> <QTest> <gmock/gmock.h> <nlohmann/json.hpp>)

target_compile_options(lanescope-window-tests PRIVATE -O0)

add_executable(lanescope-machine-tests machine/MachineTest.cpp)
target_link_libraries(lanescope-machine-tests PRIVATE lanescope-simulator GTest::gmock_main)
target_compile_options(lanescope-machine-tests PRIVATE -O0)

add_executable(lanescope-internals-tests internals/InternalsTest.cpp)
target_link_libraries(lanescope-internals-tests PRIVATE lanescope-opt-driver GTest::gtest_main)
target_compile_options(lanescope-internals-tests PRIVATE -O0)

add_executable(lanescope-benchmark benchmarks/Interaction.cpp benchmarks/Kernels.cpp
  benchmarks/main.cpp)
target_link_libraries(lanescope-benchmark PRIVATE lanescope-test-support lanescope-window)
target_compile_options(lanescope-benchmark PRIVATE -O0)
add_dependencies(lanescope-benchmark lanescope)

add_subdirectory(fuzz)

# Preprocesses a header as a source of the target would.
function(layer_test name target header)
  add_test(NAME Layers.${name} COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -E
    "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>" -include ${header}
    -x c++ /dev/null -o /dev/null)
  if(name MATCHES Cannot)
    set_tests_properties(Layers.${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "${header}(' file not found|: No such file)")
  endif()
endfunction()
layer_test(TheEngineSeesTheProtocol lanescope-engine core/protocol/Protocol.h)
layer_test(TheEngineCannotSeeExplanations lanescope-engine core/explain/Prose.h)
layer_test(TheSimulatorCannotSeeTheEngine lanescope-builtins core/engine/decoder/Types.h)
layer_test(GpuSourceCannotSeeLit lanescope-source core/lit/Test.h)
layer_test(TheCoreCannotSeeTheViews lanescope-runner views/common/Cursor.h)
layer_test(APaneSeesWhatItDrawsWith lanescope-views-cfg views/graph/Canvas.h)
layer_test(APaneCannotSeeAnother lanescope-views-cfg views/why/WhyPane.h)
layer_test(TheWindowCannotSeeTheEngine lanescope-window core/engine/Serve.h)

foreach(tests lanescope-tests lanescope-window-tests lanescope-machine-tests lanescope-internals-tests)
  gtest_discover_tests(${tests} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600)
endforeach()

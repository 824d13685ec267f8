# One library for each folder, so that the linker holds them to their direction.
function(lanescope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  add_library(lanescope-${name} STATIC ${arg_SOURCES})
  target_link_libraries(lanescope-${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

lanescope_library(trace
  SOURCES Audit.cpp Codec.cpp Cycles.cpp Store.cpp Symbol.cpp Trace.cpp Writer.cpp
  PUBLIC Threads::Threads
  PRIVATE cereal::cereal PkgConfig::Zstd SQLite::SQLite3)
lanescope_library(text
  SOURCES Assembly.cpp Attributes.cpp Members.cpp ModuleText.cpp Names.cpp References.cpp SourceEdits.cpp Tokens.cpp
  PUBLIC lanescope-trace)
lanescope_library(input
  SOURCES Input.cpp Limits.cpp Unwrap.cpp
  PUBLIC Qt6::Core)
lanescope_library(sandbox
  SOURCES Child.cpp Confinement.cpp Descriptor.cpp Scratch.cpp
  PRIVATE PkgConfig::Seccomp)
# It is loaded into LLVM's tools, which have no sanitizer's runtime.
add_library(lanescope-guard MODULE sandbox/Guard.cpp sandbox/Confinement.cpp sandbox/Descriptor.cpp)
target_link_libraries(lanescope-guard PRIVATE PkgConfig::Seccomp)
target_compile_options(lanescope-guard PRIVATE -fno-sanitize=all)
target_link_options(lanescope-guard PRIVATE -fno-sanitize=all)
set_target_properties(lanescope-guard PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

lanescope_library(toolchain
  SOURCES Toolchain.cpp
  PUBLIC lanescope-sandbox)
target_compile_definitions(lanescope-toolchain PRIVATE LANESCOPE_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

lanescope_library(dump
  SOURCES BlockShapes.cpp Facts.cpp LlvmFunction.cpp LlvmModule.cpp Machine.cpp MlirModule.cpp
    Reader.cpp Recorder.cpp Symbols.cpp
  PUBLIC lanescope-diff)

lanescope_library(checks
  SOURCES Checks.cpp Drift.cpp Findings.cpp Mismatch.cpp Provenance.cpp
  PUBLIC lanescope-diff
  PRIVATE Qt6::Core)

lanescope_library(lit
  SOURCES Condition.cpp Interpreter.cpp Invocation.cpp Plan.cpp Programs.cpp RunLine.cpp Script.cpp
    Settings.cpp Shell.cpp Test.cpp Vetting.cpp
  PUBLIC lanescope-checks lanescope-input lanescope-toolchain)
qt_add_resources(lanescope-lit lit PREFIX / BASE ../resources FILES ../resources/lit/ask_lit.py)
add_dependencies(lanescope-lit lanescope-guard)

lanescope_library(source
  SOURCES Clang.cpp Reports.cpp
  PUBLIC lanescope-lit)
# clang reads the prelude from beside the programs.
file(GLOB_RECURSE prelude CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources ../resources/include/*)
foreach(header ${prelude})
  configure_file(../resources/${header} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${header} COPYONLY)
endforeach()

lanescope_library(lesson
  SOURCES Claims.cpp Lesson.cpp
  PUBLIC lanescope-lit)

lanescope_library(runner
  SOURCES Catalog.cpp EngineRun.cpp FactFinder.cpp Failure.cpp Locate.cpp Preparation.cpp Reproducer.cpp
  PUBLIC lanescope-dump lanescope-source)
set_target_properties(lanescope-runner PROPERTIES AUTOMOC ON)
lanescope_library(explain
  SOURCES Advice.cpp CalleeToCallerRules.cpp CallerToCalleeRules.cpp CallGraph.cpp ClusterDims.cpp
    ControlFlow.cpp Dialects.cpp Divergence.cpp Launches.cpp Lineage.cpp Naming.cpp Narrator.cpp
    Needs.cpp Program.cpp Prose.cpp Replay.cpp Rule.cpp SourceMap.cpp WhyAttribute.cpp WhyLowered.cpp WhyValue.cpp
  PUBLIC lanescope-text)
lanescope_library(diff
  SOURCES Alignment.cpp Comparison.cpp History.cpp Listing.cpp ListingParts.cpp PlainListing.cpp
    Subsequence.cpp
  PUBLIC lanescope-explain)
lanescope_library(layout
  SOURCES Dot.cpp GraphLayout.cpp Graphviz.cpp
  PRIVATE lanescope-sandbox PkgConfig::Graphviz)
add_executable(lanescope-layout-program layout/main.cpp layout/Graphviz.cpp)
set_target_properties(lanescope-layout-program PROPERTIES OUTPUT_NAME lanescope-layout)
target_link_libraries(lanescope-layout-program PRIVATE PkgConfig::Graphviz)
add_dependencies(lanescope-layout lanescope-layout-program)

add_subdirectory(engine)

# One library for each folder, so that the linker holds them to their direction.
function(lanescope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  add_library(lanescope-${name} STATIC ${arg_SOURCES})
  target_link_libraries(lanescope-${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

lanescope_library(trace
  SOURCES Codec.cpp Cycles.cpp Store.cpp Symbol.cpp Trace.cpp Writer.cpp
  PUBLIC Threads::Threads
  PRIVATE cereal::cereal PkgConfig::Zstd SQLite::SQLite3)
lanescope_library(text
  SOURCES Assembly.cpp Members.cpp ModuleText.cpp Names.cpp References.cpp SourceEdits.cpp Tokens.cpp
  PUBLIC lanescope-trace)
lanescope_library(input
  SOURCES Input.cpp
  PUBLIC Qt6::Core)
lanescope_library(lit
  SOURCES Invocation.cpp Plan.cpp RunLine.cpp Shell.cpp)
lanescope_library(runner
  SOURCES Catalog.cpp EngineRun.cpp Failure.cpp Locate.cpp
  PUBLIC lanescope-explain lanescope-input lanescope-lit)
set_target_properties(lanescope-runner PROPERTIES AUTOMOC ON)
lanescope_library(explain
  SOURCES Advice.cpp CalleeToCallerRules.cpp CallerToCalleeRules.cpp CallGraph.cpp ClusterDims.cpp
    ControlFlow.cpp Dialects.cpp Divergence.cpp Launches.cpp Lineage.cpp Naming.cpp Narrator.cpp
    Needs.cpp Program.cpp Prose.cpp Replay.cpp Rule.cpp WhyAttribute.cpp WhyLowered.cpp WhyValue.cpp
  PUBLIC lanescope-text)
lanescope_library(diff
  SOURCES Alignment.cpp History.cpp Listing.cpp ListingParts.cpp PlainListing.cpp
    Subsequence.cpp
  PUBLIC lanescope-explain)
lanescope_library(layout
  SOURCES Dot.cpp GraphLayout.cpp Graphviz.cpp
  PRIVATE PkgConfig::Graphviz)

add_subdirectory(engine)

add_executable(lanescope-engine
  main.cpp Capture.cpp Channel.cpp Confinement.cpp
  llvm/Analyses.cpp llvm/Catalog.cpp llvm/Definitions.cpp llvm/Fingerprint.cpp
  llvm/InstructionIds.cpp llvm/ModuleWatcher.cpp llvm/OptRun.cpp llvm/Printer.cpp
  llvm/Probes.cpp llvm/Snapshots.cpp llvm/Structure.cpp llvm/Timeline.cpp llvm/Traits.cpp
  llvm/Transcript.cpp llvm/Uses.cpp)
target_include_directories(lanescope-engine SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(lanescope-engine PRIVATE
  <llvm/IR/Module.h> <llvm/IR/Instructions.h> <llvm/IR/DebugInfoMetadata.h>)

# The driver's archive is named by its file: its CMake target would bring in LLVM's static
# libraries beside the shared one, and every option would be registered twice.
target_link_libraries(lanescope-engine PRIVATE
  $<TARGET_FILE:LLVMOptDriver> LLVM lanescope-trace lanescope-text PkgConfig::Seccomp)

# There are two engines, since opt's and mlir-opt's drivers register flags of the same names.
add_library(lanescope-recorder STATIC
  Capture.cpp Channel.cpp Request.cpp dumps/Driver.cpp dumps/Tool.cpp
  llvm/Analyses.cpp llvm/BackEnd.cpp llvm/Definitions.cpp llvm/Fingerprint.cpp
  llvm/InstructionIds.cpp llvm/ModuleWatcher.cpp llvm/Printer.cpp llvm/Probes.cpp
  llvm/Recording.cpp llvm/Snapshots.cpp llvm/Sources.cpp llvm/Structure.cpp llvm/Timeline.cpp
  llvm/Traits.cpp llvm/Transcript.cpp llvm/Uses.cpp)
target_include_directories(lanescope-recorder SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_precompile_headers(lanescope-recorder PRIVATE
  <llvm/IR/Module.h> <llvm/IR/Instructions.h> <llvm/IR/DebugInfoMetadata.h>)
target_link_libraries(lanescope-recorder PUBLIC LLVM lanescope-dump lanescope-toolchain)

# The driver's archive is named by its file: its CMake target would bring in LLVM's static
# libraries beside the shared one, and every option would be registered twice.
add_executable(lanescope-engine llvm/main.cpp llvm/Catalog.cpp)
target_link_libraries(lanescope-engine PRIVATE $<TARGET_FILE:LLVMOptDriver> lanescope-recorder)

# llvm::InitLLVM::~InitLLVM(); see llvm/main.cpp.
set(shutdown _ZN4llvm8InitLLVMD1Ev)
target_compile_definitions(lanescope-engine PRIVATE LANESCOPE_SHUTDOWN="${shutdown}")
target_link_options(lanescope-engine PRIVATE LINKER:--wrap=${shutdown})

add_custom_target(engines DEPENDS lanescope-engine)
if(NOT LANESCOPE_MLIR)
  return()
endif()

add_executable(lanescope-engine-mlir
  mlir/main.cpp mlir/Blocks.cpp mlir/Device.cpp mlir/Lowering.cpp mlir/Messages.cpp
  mlir/OpFacts.cpp mlir/OpIds.cpp mlir/OpText.cpp mlir/OpWatcher.cpp mlir/PassRecorder.cpp)
target_include_directories(lanescope-engine-mlir SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_precompile_headers(lanescope-engine-mlir PRIVATE
  <mlir/IR/BuiltinOps.h> <mlir/IR/OpImplementation.h> <llvm/IR/Module.h>)
# mlir::MlirOptMain(int, char**, StringRef, DialectRegistry&); see mlir/main.cpp.
set(driver _ZN4mlir11MlirOptMainEiPPcN4llvm9StringRefERNS_15DialectRegistryE)
target_compile_definitions(lanescope-engine-mlir PRIVATE LANESCOPE_DRIVER="${driver}")
target_link_options(lanescope-engine-mlir PRIVATE LINKER:--wrap=${driver})
# Where MLIR was built with its tests, mlir-opt's main() registers their dialects and passes too.
get_directory_property(test_archives DIRECTORY ${PROJECT_SOURCE_DIR} IMPORTED_TARGETS)
list(FILTER test_archives INCLUDE REGEX "^MLIR.*Test")
list(TRANSFORM test_archives REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(lanescope-engine-mlir PRIVATE
  $<TARGET_FILE:MLIRMlirOptMain> -Wl,--start-group ${test_archives} -Wl,--end-group
  MLIR lanescope-recorder)
add_dependencies(engines lanescope-engine-mlir)

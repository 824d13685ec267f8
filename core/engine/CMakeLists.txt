# There are two engines, since opt's and mlir-opt's drivers register flags of the same names.
file(GLOB recorder CONFIGURE_DEPENDS *.cpp dumps/*.cpp llvm/*.cpp llvm/internals/*.cpp
  machine/*.cpp)
list(FILTER recorder EXCLUDE REGEX "/(main|OptDriver)\\.cpp$")
add_library(lanescope-recorder STATIC ${recorder})
lanescope_offer(lanescope-recorder core/engine)
target_include_directories(lanescope-recorder SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_precompile_headers(lanescope-recorder PRIVATE
  <llvm/IR/Module.h> <llvm/IR/Instructions.h> <llvm/IR/DebugInfoMetadata.h>
  <llvm/CodeGen/MachineFunction.h> <llvm/Passes/PassBuilder.h>)
target_link_libraries(lanescope-recorder PUBLIC LLVM lanescope-dump lanescope-flow lanescope-protocol)

# The driver's archive is named by its file: its CMake target would bring in LLVM's static
# libraries beside the shared one, and every option would be registered twice.
add_library(lanescope-opt-driver STATIC llvm/internals/OptDriver.cpp)
target_link_libraries(lanescope-opt-driver PUBLIC $<TARGET_FILE:LLVMOptDriver> lanescope-recorder)
# llvm::InitLLVM::~InitLLVM(); see llvm/internals/OptDriver.cpp.
set(shutdown _ZN4llvm8InitLLVMD1Ev)
target_compile_definitions(lanescope-opt-driver PRIVATE LANESCOPE_SHUTDOWN="${shutdown}")
target_link_options(lanescope-opt-driver INTERFACE LINKER:--wrap=${shutdown})

add_executable(lanescope-engine llvm/main.cpp)
target_link_libraries(lanescope-engine PRIVATE lanescope-opt-driver lanescope-inquiry)

lanescope_library(lanescope-inquiry core/engine/inquiry PRIVATE recorder)
target_precompile_headers(lanescope-inquiry REUSE_FROM lanescope-recorder)

lanescope_library(lanescope-decoder core/engine/decoder PUBLIC builtins PRIVATE recorder)
target_precompile_headers(lanescope-decoder REUSE_FROM lanescope-recorder)

add_custom_target(engines DEPENDS lanescope-engine)
if(NOT LANESCOPE_MLIR)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS mlir/*.cpp)
add_executable(lanescope-engine-mlir ${sources})
target_include_directories(lanescope-engine-mlir SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_precompile_headers(lanescope-engine-mlir PRIVATE
  <mlir/IR/BuiltinOps.h> <mlir/IR/OpImplementation.h> <llvm/IR/Module.h>)
# mlir::MlirOptMain(int, char**, StringRef, DialectRegistry&); see mlir/internals/Entry.h.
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

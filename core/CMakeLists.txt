# From the bottom up. docs/architecture.md says what each part is for.
function(core name)
  lanescope_library(lanescope-${name} core/${name} ${ARGN})
endfunction()

core(work PUBLIC Threads::Threads)
core(files PRIVATE work)
core(trace PUBLIC work PRIVATE PkgConfig::Zstd SQLite::SQLite3)
target_include_directories(lanescope-trace SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
core(target PUBLIC trace)
core(flow PUBLIC trace)
core(text PUBLIC target PRIVATE flow)

core(sandbox EXCEPT Guard.cpp PRIVATE PkgConfig::Seccomp)
# It is loaded into LLVM's tools, which have no sanitizer's runtime.
add_library(lanescope-guard MODULE sandbox/Guard.cpp sandbox/Confinement.cpp sandbox/Descriptor.cpp)
lanescope_offer(lanescope-guard core/sandbox)
target_link_libraries(lanescope-guard PRIVATE PkgConfig::Seccomp)
target_compile_options(lanescope-guard PRIVATE -fno-sanitize=all)
target_link_options(lanescope-guard PRIVATE -fno-sanitize=all)
set_target_properties(lanescope-guard PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

core(toolchain PUBLIC sandbox PRIVATE text)
target_compile_definitions(lanescope-toolchain PRIVATE LANESCOPE_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
core(plan PUBLIC toolchain trace PRIVATE text)
core(protocol PUBLIC plan)
core(dump PUBLIC target text PRIVATE flow)

core(launch PUBLIC trace)
core(simulator PUBLIC launch Threads::Threads)
# A lane's product is fused only where its program says so, and loops over lanes must vectorise.
target_compile_options(lanescope-simulator PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fno-strict-aliasing)
core(observers PUBLIC simulator)
core(builtins PUBLIC simulator)

add_subdirectory(engine)

core(runtime EXCEPT Launcher.cpp PUBLIC decoder observers PRIVATE sandbox target)
add_executable(lanescope-launcher runtime/Launcher.cpp)
target_link_libraries(lanescope-launcher PRIVATE lanescope-runtime)
# What a user's program, or mlir-runner, is linked with. It has no soname, so a program names it by
# its whole path.
file(GLOB faces CONFIGURE_DEPENDS runtime/faces/*.cpp)
add_library(lanescope-faces MODULE ${faces})
target_include_directories(lanescope-faces SYSTEM PRIVATE ../resources/include)
target_link_libraries(lanescope-faces PRIVATE lanescope-runtime)
target_link_options(lanescope-faces PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lanescope-faces PROPERTIES PREFIX "" OUTPUT_NAME lanescope-runtime
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} CXX_VISIBILITY_PRESET hidden)
add_dependencies(engines lanescope-launcher lanescope-faces)

core(explain PUBLIC flow target text)
core(diff PUBLIC explain)
core(runs PUBLIC explain launch)
core(layout EXCEPT main.cpp Layered.cpp PRIVATE sandbox work PkgConfig::Graphviz)
add_executable(lanescope-layout-program layout/main.cpp layout/Graphviz.cpp layout/Layered.cpp)
lanescope_offer(lanescope-layout-program core/layout)
set_target_properties(lanescope-layout-program PROPERTIES OUTPUT_NAME lanescope-layout)
target_link_libraries(lanescope-layout-program PRIVATE PkgConfig::Graphviz)
add_dependencies(lanescope-layout lanescope-layout-program)

core(job MOC PUBLIC trace Qt6::Core)
if(LANESCOPE_SANITIZE_THREADS)
  target_link_libraries(lanescope-job PUBLIC lanescope-plain-fork)
endif()
core(input PUBLIC plan Qt6::Core PRIVATE target text)
core(checks PUBLIC diff PRIVATE Qt6::Core)
core(lit PUBLIC checks input PRIVATE files launch)
qt_add_resources(lanescope-lit lit PREFIX / BASE ../resources FILES ../resources/lit/ask_lit.py)
add_dependencies(lanescope-lit lanescope-guard)

core(source PUBLIC input launch PRIVATE files target text)
# clang reads the prelude from beside the programs.
file(GLOB_RECURSE prelude CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources ../resources/include/*)
foreach(header ${prelude})
  configure_file(../resources/${header} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${header} COPYONLY)
endforeach()

core(lesson PUBLIC diff input runs)
core(runner MOC PUBLIC dump job lit runs PRIVATE files protocol source)

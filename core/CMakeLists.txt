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

add_subdirectory(engine)

core(explain PUBLIC flow target text)
core(diff PUBLIC explain)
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
core(lit PUBLIC checks input PRIVATE files)
qt_add_resources(lanescope-lit lit PREFIX / BASE ../resources FILES ../resources/lit/ask_lit.py)
add_dependencies(lanescope-lit lanescope-guard)

core(source PUBLIC input PRIVATE target text)
# clang reads the prelude from beside the programs.
file(GLOB_RECURSE prelude CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources ../resources/include/*)
foreach(header ${prelude})
  configure_file(../resources/${header} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${header} COPYONLY)
endforeach()

core(lesson PUBLIC diff input)
core(runner MOC PUBLIC dump job lit PRIVATE protocol source)

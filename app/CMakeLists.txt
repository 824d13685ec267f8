# The window is a library so that the tests can open the real one.
lanescope_library(lanescope-window app MOC EXCEPT main.cpp PUBLIC files views)
target_precompile_headers(lanescope-window REUSE_FROM lanescope-views-common)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lanescope main.cpp ${commands})
target_link_libraries(lanescope PRIVATE
  lanescope-window lanescope-source CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(lanescope PRIVATE <QtCore> <nlohmann/json.hpp>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS LANESCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(lanescope engines)

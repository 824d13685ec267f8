# The window is a library so that the tests can open the real one.
add_library(lanescope-window STATIC
  FileActions.cpp Guide.cpp Inspector.cpp Learner.cpp LimitsDialog.cpp MainWindow.cpp Notices.cpp RunStatus.cpp Session.cpp ShareActions.cpp ShortcutSheet.cpp SourceFile.cpp Trust.cpp Workspace.cpp)
set_target_properties(lanescope-window PROPERTIES AUTOMOC ON)
target_link_libraries(lanescope-window PUBLIC lanescope-views)
target_precompile_headers(lanescope-window REUSE_FROM lanescope-views)

add_executable(lanescope
  main.cpp cli/Commands.cpp cli/Compare.cpp cli/Ir.cpp cli/Json.cpp cli/Launch.cpp cli/Lesson.cpp cli/Lit.cpp cli/Options.cpp
  cli/Record.cpp cli/Recording.cpp cli/Render.cpp cli/Show.cpp cli/ShowJson.cpp cli/Steps.cpp cli/Terminal.cpp
  cli/Why.cpp cli/Window.cpp)
target_link_libraries(lanescope PRIVATE lanescope-window CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(lanescope PRIVATE <QtCore> <nlohmann/json.hpp>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS LANESCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(lanescope engines)

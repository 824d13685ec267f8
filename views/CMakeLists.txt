add_library(lanescope-views STATIC
  attributes/AttributesPane.cpp
  callgraph/ColourBox.cpp callgraph/Colouring.cpp callgraph/NodeMenu.cpp
  callgraph/CallGraphPane.cpp callgraph/Contents.cpp callgraph/GraphExport.cpp
  callgraph/GraphScene.cpp callgraph/GraphView.cpp callgraph/Legend.cpp callgraph/NodeLook.cpp
  cfg/BlockLook.cpp cfg/CfgPane.cpp cfg/CfgScene.cpp
  checks/CheckDetail.cpp checks/ChecksPane.cpp checks/FailuresPane.cpp checks/Inspection.cpp checks/TestsPane.cpp
  compare/ComparePane.cpp
  dialects/DialectsPane.cpp
  functions/FunctionsModel.cpp functions/FunctionsPane.cpp
  ir/CpuBox.cpp ir/IrDelegate.cpp ir/IrExport.cpp ir/IrModel.cpp ir/IrPane.cpp ir/IrView.cpp
  launch/LaunchLook.cpp launch/LaunchPane.cpp
  lesson/LessonPane.cpp levels/LevelsPane.cpp
  messages/DiagnosticsPane.cpp messages/NotesPanes.cpp
  runbar/PipelineBox.cpp runbar/RunBar.cpp runbar/ToolchainBox.cpp
  shared/Appearance.cpp shared/Banner.cpp shared/Canvas.cpp shared/CodeView.cpp shared/Cursor.cpp shared/Document.cpp
  shared/ElidedLabel.cpp shared/Glossary.cpp shared/Icons.cpp
  shared/Pane.cpp shared/Picture.cpp shared/Task.cpp shared/Text.cpp shared/Theme.cpp
  share/CostTable.cpp share/Report.cpp
  source/KernelPane.cpp source/SourcePane.cpp
  steps/StepMatcher.cpp steps/StepsModel.cpp steps/StepsPane.cpp steps/Transport.cpp
  welcome/WelcomePage.cpp
  why/ProseView.cpp why/WhyPane.cpp)
set_target_properties(lanescope-views PROPERTIES AUTOMOC ON)
target_precompile_headers(lanescope-views PRIVATE <QtWidgets>)
target_link_libraries(lanescope-views PUBLIC
  lanescope-diff lanescope-layout lanescope-lesson lanescope-runner Qt6::DBus Qt6::Svg Qt6::Widgets)

file(GLOB resources CONFIGURE_DEPENDS ../resources/icons/*.svg ../resources/examples/*
  ../resources/lessons/* ../resources/templates/* ../resources/glossary/*)
qt_add_resources(lanescope-views resources PREFIX / BASE ../resources FILES ${resources})

<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.lanescope.Lanescope</id>
  <name>Lanescope</name>
  <summary>Step through the passes that compile a GPU kernel</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0 WITH LLVM-exception</project_license>
  <description>
    <p>
      Lanescope runs the real passes of LLVM and MLIR on a kernel, a module or a lit test, and lets you
      step through them both ways. It shows cluster dims on the call graph and each instruction's
      divergence and costs, and says why they hold.
    </p>
  </description>
  <launchable type="desktop-id">io.github.lanescope.Lanescope.desktop</launchable>
  <provides>
    <binary>lanescope</binary>
    <mediatype>application/x-lanescope-trace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>

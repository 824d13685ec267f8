<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.lanescope.Lanescope</id>
  <name>Lanescope</name>
  <summary>See how a GPU kernel is compiled, and run it lane by lane</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0 WITH LLVM-exception</project_license>
  <description>
    <p>
      Lanescope runs the real passes of LLVM and MLIR on a kernel, a module or a lit test, and lets you
      step through them from source to assembly. It says why a value diverges, a kernel spills or an
      optimisation did not happen.
    </p>
    <p>
      Its simulator runs CUDA, HIP and OpenCL kernels with no GPU. It shows each lane, counts sectors and
      bank conflicts, and finds races. Its lessons make a first GPU course.
    </p>
  </description>
  <launchable type="desktop-id">io.github.lanescope.Lanescope.desktop</launchable>
  <provides>
    <binary>lanescope</binary>
    <mediatype>application/x-lanescope-trace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-31"/>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>

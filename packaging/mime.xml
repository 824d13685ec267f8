<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lanescope-trace">
    <comment>Lanescope trace</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.lanescope"/>
  </mime-type>
  <mime-type type="text/x-llvm">
    <comment>LLVM IR</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ll"/>
  </mime-type>
  <mime-type type="application/x-llvm-bitcode">
    <comment>LLVM bitcode</comment>
    <sub-class-of type="application/octet-stream"/>
    <glob pattern="*.bc"/>
  </mime-type>
  <mime-type type="text/x-mlir">
    <comment>MLIR module</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="text/x-hip">
    <comment>HIP source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.hip"/>
  </mime-type>
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
</mime-info>

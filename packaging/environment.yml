# All that Lanescope needs, from conda-forge and without root. See docs/building.md.
name: lanescope
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake >=3.24
  - ninja
  - pkg-config
  - llvmdev 22.1.*
  - llvm-tools 22.1.*
  - lit
  - mlir 22.1.*
  - clang 22.1.*
  - qt6-main >=6.4
  - libgl-devel
  - graphviz
  - sqlite
  - zlib
  - zstd
  - libxml2-devel
  - libseccomp
  - protozero
  - cli11
  - nlohmann_json
  - gtest
  - gmock

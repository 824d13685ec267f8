# The programs find each other and the prelude by their own folder, so the tree can be moved.
set(home libexec/lanescope)
set(programs lanescope lanescope-engine lanescope-layout-program lanescope-guard
  lanescope-launcher lanescope-faces)
if(LANESCOPE_MLIR)
  list(APPEND programs lanescope-engine-mlir)
  # Debian keeps libMLIR out of the loader's path.
  set_target_properties(lanescope-engine-mlir PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS ${programs} DESTINATION ${home})
install(DIRECTORY ../resources/include DESTINATION ${home})
file(CREATE_LINK ../${home}/lanescope ${CMAKE_CURRENT_BINARY_DIR}/lanescope SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanescope DESTINATION bin)

set(id io.github.lanescope.Lanescope)
install(FILES ${id}.desktop DESTINATION share/applications)
install(FILES ${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES mime.xml DESTINATION share/mime/packages RENAME lanescope.xml)
install(FILES ../resources/icons/lanescope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME lanescope)
install(FILES lintian-overrides DESTINATION share/lintian/overrides RENAME lanescope)
install(FILES copyright ../LICENSE ../README.md DESTINATION share/doc/lanescope)
install(DIRECTORY ../docs ../resources/examples ../resources/lessons DESTINATION share/doc/lanescope
  PATTERN make EXCLUDE)

foreach(page lanescope.1 changelog)
  set(packed ${CMAKE_CURRENT_BINARY_DIR}/${page}.gz)
  add_custom_command(OUTPUT ${packed} DEPENDS ${page}
    COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/${page} > ${packed})
  list(APPEND packed_pages ${packed})
endforeach()
add_custom_target(lanescope-pages DEPENDS ${packed_pages})
add_dependencies(lanescope lanescope-pages) # Building the program is enough to install it.
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanescope.1.gz DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION share/doc/lanescope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lanescope)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Lanescope project <maintainers@lanescope.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "debugger for GPU kernels and their compiler")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Steps through the real passes of LLVM and MLIR on a kernel or a lit test.
Shows divergence, costs and registers at each step, and says why they hold.
Runs CUDA, HIP and OpenCL kernels lane by lane, with no GPU and no SDK.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is run or loaded, and so is not seen in the programs' libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, graphviz, libclc-22, llvm-22, llvm-22-tools, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mlir-22-tools, fonts-dejavu-core")
include(CPack)

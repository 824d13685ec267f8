# One library for each folder. The source tree is on no include path: each library offers a folder
# that holds a link to its own sources alone, so a target sees the headers of what it links, and no
# others.

# Lets the target, and what links it, include "<folder>/...".
function(lanescope_offer target folder)
  string(MAKE_C_IDENTIFIER ${folder} layer)
  set(link ${PROJECT_BINARY_DIR}/layers/${layer}/${folder})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${link} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/layers/${layer})
endfunction()

# lanescope_library(TARGET FOLDER [MOC] [EXCEPT files] [PUBLIC libraries] [PRIVATE libraries])
# A library whose name has no "::" is one of ours, without its "lanescope-".
function(lanescope_library target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "MOC" "" "EXCEPT;PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${folder}
    ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES AUTOMOC ${arg_MOC})
  lanescope_offer(${target} ${folder})
  foreach(scope PUBLIC PRIVATE)
    list(TRANSFORM arg_${scope} PREPEND lanescope- REGEX "^[^:]+$")
    target_link_libraries(${target} ${scope} ${arg_${scope}})
  endforeach()
endfunction()
